// Picks the slot that a new game will be saved in.
class NewGameMenu extends SlotMenu;

function Use(int Slot)
{
	Desk.NewGame(Slot);
}
