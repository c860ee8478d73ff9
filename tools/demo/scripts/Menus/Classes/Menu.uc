// A page of rows under a heading, in the middle of a canvas of any width. Each row is chosen or adjusted.
class Menu extends Object
	abstract;

var MenuConsole Desk;
var Menu Parent;
var localized string Heading, Labels[12];
var int Rows, Selected;
var bool bDragging;

// The rows' place. Shift is a share of the canvas's width.
var float Width, Top, RowHeight, Shift;
var color White, Gold, Dim;

// Reads whatever the rows show.
function Refresh();
function Choose(int Row);
// Way is -1 or 1.
function Adjust(int Row, int Way);
// The mouse is held on a row, at this share of the width.
function Drag(int Row, float Share);

function bool IsEnabled(int Row)
{
	return true;
}

function Back()
{
	if (Parent == None)
		Desk.CloseAll();
	else
	{
		Desk.Page = Parent;
		Parent.Refresh();
	}
}

function Play(Sound Noise)
{
	local Actor Listener;

	Listener = Desk.Viewport.Actor.ViewTarget;
	if (Listener == None)
		Listener = Desk.Viewport.Actor;
	Listener.PlaySound(Noise, SLOT_Interface);
}

function Select(int Row)
{
	if (Row != Selected)
		Play(Sound'Noises.MenuMove');
	Selected = Row;
}

function Step(int Way)
{
	local int Row;

	Row = Selected;
	do
		Row = (Row + Way + Rows) % Rows;
	until (IsEnabled(Row) || Row == Selected);
	Select(Row);
}

function float LeftEdge()
{
	return int(Desk.FrameX * (0.5 + Shift) - Width / 2);
}

// Or -1.
function int RowUnderMouse()
{
	local int Row;

	if (Desk.MouseX < LeftEdge() || Desk.MouseX >= LeftEdge() + Width || Desk.MouseY < Top)
		return -1;
	Row = (Desk.MouseY - Top) / RowHeight;
	if (Row >= Rows || !IsEnabled(Row))
		return -1;
	return Row;
}

function Hover()
{
	if (bDragging)
		Drag(Selected, (Desk.MouseX - LeftEdge()) / Width);
	else if (RowUnderMouse() >= 0)
		Select(RowUnderMouse());
}

function Confirm()
{
	if (!IsEnabled(Selected))
		return;
	Play(Sound'Noises.MenuChoose');
	Choose(Selected);
}

function Click()
{
	Desk.FollowPointer();
	if (RowUnderMouse() < 0)
		return;
	Selected = RowUnderMouse();
	Confirm();
	bDragging = Desk.Page == self;
	if (bDragging)
		Hover();
}

function KeyPressed(Actor.EInputKey Key)
{
	switch (Key)
	{
	case IK_Up:
	case IK_JoyPovUp:
	case IK_MouseWheelUp:
		Step(-1);
		break;
	case IK_Down:
	case IK_JoyPovDown:
	case IK_MouseWheelDown:
	case IK_Tab:
		Step(1);
		break;
	case IK_Left:
	case IK_JoyPovLeft:
		Adjust(Selected, -1);
		break;
	case IK_Right:
	case IK_JoyPovRight:
		Adjust(Selected, 1);
		break;
	case IK_Enter:
	case IK_Space:
	case IK_Joy1:
		Confirm();
		break;
	case IK_LeftMouse:
		Click();
		break;
	case IK_Escape:
	case IK_Backspace:
	case IK_RightMouse:
	case IK_Joy2:
	case IK_Joy8:
		Back();
	}
}

function Fill(Canvas C, color Tint, float X, float Y, float SizeX, float SizeY)
{
	C.DrawColor = Tint;
	C.SetPos(X, Y);
	C.DrawRect(Texture'MenuArt.Plain', SizeX, SizeY);
}

function Shade(Canvas C, float X, float Y, float SizeX, float SizeY)
{
	C.Style = 4;
	C.SetPos(X, Y);
	C.DrawRect(Texture'MenuArt.Shade', SizeX, SizeY);
	C.Style = 1;
}

// One line, about a middle height. Align is 0 for its start at X, 0.5 for its middle and 1 for its end.
function Write(Canvas C, Font Face, coerce string Text, float X, float Y, float Align)
{
	local float SizeX, SizeY;

	C.Font = Face;
	C.TextSize(Text, SizeX, SizeY);
	C.SetPos(int(X - Align * SizeX), int(Y - 0.58 * SizeY));
	C.DrawTextClipped(Text);
}

// Wrapped and centred.
function WriteParagraph(Canvas C, string Text, float Y)
{
	C.Font = Font'Lettering.Small';
	C.DrawColor = White;
	C.bCenter = true;
	C.SetClip(560, C.SizeY);
	C.SetPos(C.SizeX / 2, Y);
	C.DrawText(Text);
	C.SetClip(C.SizeX, C.SizeY);
	C.bCenter = false;
}

function DrawBackdrop(Canvas C)
{
	Shade(C, 0, 0, C.SizeX, C.SizeY);
}

// Y is the row's middle, and the colour is set.
function DrawRow(Canvas C, int Row, float Y)
{
	Write(C, Font'Lettering.Body', Labels[Row], LeftEdge() + Width / 2, Y, 0.5);
}

function Draw(Canvas C)
{
	local int Row;

	DrawBackdrop(C);
	C.DrawColor = Gold;
	Write(C, Font'Lettering.Heading', Heading, LeftEdge() + Width / 2, 56, 0.5);
	for (Row = 0; Row < Rows; Row++)
	{
		C.DrawColor = White;
		if (!IsEnabled(Row))
			C.DrawColor = Dim;
		else if (Row == Selected)
		{
			Shade(C, LeftEdge(), Top + Row * RowHeight, Width, RowHeight);
			Fill(C, Gold, LeftEdge(), Top + Row * RowHeight, 3, RowHeight);
		}
		DrawRow(C, Row, Top + (Row + 0.5) * RowHeight);
	}
}

defaultproperties
{
	Width=320
	Top=130
	RowHeight=40
	White=(R=245,G=240,B=230)
	Gold=(R=255,G=208,B=96)
	Dim=(R=130,G=128,B=140)
}
