// The last page: how the story ends, and the score.
class EndingMenu extends Menu;

var localized string Story, Tally;

function Choose(int Row)
{
	Desk.QuitToTitle();
}

function Back();

function DrawBackdrop(Canvas C)
{
	Shade(C, 0, 310, C.SizeX, C.SizeY - 310);
}

function Draw(Canvas C)
{
	local Pupil Star;

	Super.Draw(C);
	Star = Pupil(Desk.Viewport.Actor);
	WriteParagraph(C, Story, 318);
	WriteParagraph(C, Desk.Replaced(Desk.Replaced(Tally, "%e", string(Star.Embers)), "%p", string(Star.Points)), 392);
}

defaultproperties
{
	Rows=1
	Top=430
}
