// Saves in a slot, which is then the game's own.
class SaveMenu extends SlotMenu;

function Use(int Slot)
{
	Desk.bSlotIsOurs = Desk.bSlotIsOurs && Desk.Slot == Slot;
	Desk.Slot = Slot;
	Desk.Save(-1);
	Desk.CloseAll();
}
