// The first page, which cannot be left.
class TitleMenu extends Menu;

var localized string Motto;

function Choose(int Row)
{
	switch (Row)
	{
	case 0:
		Desk.Open(class'NewGameMenu');
		break;
	case 1:
		Desk.Open(class'LoadMenu');
		break;
	case 2:
		Desk.Open(class'OptionsMenu');
		break;
	case 3:
		Desk.Ask("launcher");
		break;
	case 4:
		Desk.Ask("exit");
	}
}

function Back();

function DrawBackdrop(Canvas C)
{
	Shade(C, LeftEdge() - 16, 0, Width + 32, C.SizeY);
	C.DrawColor = White;
	Write(C, Font'Lettering.Small', Motto, LeftEdge() + Width / 2, 104, 0.5);
}

defaultproperties
{
	Rows=5
	Width=270
	Top=190
	Shift=-0.23
}
