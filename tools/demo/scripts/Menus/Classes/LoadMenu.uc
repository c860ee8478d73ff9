// It stays open until the level changes, so a save that cannot be read leaves the player here.
class LoadMenu extends SlotMenu;

function bool IsEnabled(int Row)
{
	return Row == Slots || Infos[Row] != None;
}

function Choose(int Row)
{
	if (Row == Slots)
		Back();
	else
		Desk.Load(Row);
}
