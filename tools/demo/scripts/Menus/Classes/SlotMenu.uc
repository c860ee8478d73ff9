// The save slots, each with its picture, level and score; and a last row that leads back.
class SlotMenu extends Menu
	abstract;

const Slots = 4;
const PictureSize = 64.0;

var localized string Unused, Tally, BackLabel;
var GameSaveInfo Infos[4]; // None for an unused slot.
var Texture Pictures[4];

function Use(int Slot);

function Texture LoadPicture(string File)
{
	return Desk.Viewport.Actor.CreateTextureFromBMP("SlotPicture", "..\\Save\\" $ File $ ".bmp");
}

function Refresh()
{
	local int Slot;

	for (Slot = 0; Slot < Slots; Slot++)
	{
		Infos[Slot] = new class'GameSaveInfo';
		Pictures[Slot] = None;
		if (Desk.Viewport.Actor.LoadGameSaveInfo("GameSaveInfo" $ Slot, Infos[Slot]))
			Pictures[Slot] = LoadPicture("SGS" @ Infos[Slot].currentLevelString);
		else
			Infos[Slot] = None;
		if (Pictures[Slot] == None)
			Pictures[Slot] = LoadPicture("DefaultGameSnap");
	}
	if (!IsEnabled(Selected))
		Step(1);
}

function Choose(int Row)
{
	if (Row == Slots)
		Back();
	else if (Infos[Row] != None)
		Desk.Open(class'OverwriteQuestion');
	else
		Use(Row);
}

function DrawRow(Canvas C, int Row, float Y)
{
	local float X;
	local string Text;

	X = LeftEdge() + PictureSize + 28;
	if (Row == Slots)
	{
		Write(C, Font'Lettering.Body', BackLabel, LeftEdge() + Width / 2, Y, 0.5);
		return;
	}
	if (Infos[Row] == None)
		Write(C, Font'Lettering.Body', Unused, X, Y, 0);
	else
	{
		Write(C, Font'Lettering.Body', Desk.Word("Levels", Infos[Row].currentLevelString), X, Y - 13, 0);
		Text = Desk.Replaced(Tally, "%e", string(Infos[Row].numBeans));
		Write(C, Font'Lettering.Small', Desk.Replaced(Text, "%p", string(Infos[Row].numPoints)), X, Y + 15, 0);
	}
	C.DrawColor = White;
	if (Infos[Row] == None)
		C.DrawColor = Dim;
	C.SetPos(LeftEdge() + 12, Y - PictureSize / 2);
	C.DrawRect(Pictures[Row], PictureSize, PictureSize);
}

defaultproperties
{
	Rows=5
	Width=420
	Top=100
	RowHeight=72
}
