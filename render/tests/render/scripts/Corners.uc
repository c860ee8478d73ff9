// A menu with a button, 40 a side, in each corner of the canvas.
class Corners extends Console;

var color Colours[4];
var bool bBackdrop;

exec function OpenMenu()
{
	bNoDrawWorld = true;
	Viewport.bShowWindowsMouse = true;
}

function vector Corner(int Button)
{
	return vect(1, 0, 0) * (Button & 1) * (FrameX - 40) + vect(0, 1, 0) * (Button / 2) * (FrameY - 40);
}

exec function ShowBackdrop()
{
	bBackdrop = true;
}

event PreRender(Canvas C)
{
	if (!bBackdrop)
		return;
	C.DrawColor = Colours[2];
	C.SetPos(0, 0);
	C.DrawRect(Texture'Art.White', FrameX, FrameY);
}

event PostRender(Canvas C)
{
	local int i;

	for (i = 0; i < 4 && bNoDrawWorld; i++)
	{
		C.DrawColor = Colours[i];
		C.SetPos(Corner(i).X, Corner(i).Y);
		C.DrawRect(Texture'Art.White', 40, 40);
	}
}

event bool KeyEvent(EInputKey Key, EInputAction Action, float Delta)
{
	local int i;

	Guest(Viewport.Actor).Clicked = -1;
	for (i = 0; i < 4; i++)
		if (Abs(Viewport.WindowsMouseX - Corner(i).X - 20) <= 20.1 && Abs(Viewport.WindowsMouseY - Corner(i).Y - 20) <= 20.1)
			Guest(Viewport.Actor).Clicked = i;
	return true;
}

defaultproperties
{
	FadeoutTime=0
	FadeinTime=0
	Colours(0)=(R=200)
	Colours(1)=(G=200)
	Colours(2)=(B=200)
	Colours(3)=(R=100,G=100,B=100)
}
