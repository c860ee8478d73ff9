// Four sliders, a switch, and the way to the keys. Each change is applied and stored at once.
class OptionsMenu extends Menu;

const Sliders = 4;
const InvertRow = 4;
const KeysRow = 5;
const Notches = 20.0;
// Where the sliders lie, as shares of the width.
const TrackStart = 0.56;
const TrackLength = 0.4;

var localized string Off, On;
var string Settings[3];
var float Least[4], Most[4], Values[4];

function Refresh()
{
	local int Row;

	for (Row = 0; Row < ArrayCount(Settings); Row++)
		Values[Row] = float(Desk.Ask("get" @ Settings[Row]));
	Values[3] = Desk.Viewport.Actor.MouseSensitivity;
}

function float ShareOf(int Row)
{
	return FClamp((Values[Row] - Least[Row]) / (Most[Row] - Least[Row]), 0, 1);
}

function Slide(int Row, float Share)
{
	local float Value;

	Value = Lerp(int(FClamp(Share, 0, 1) * Notches + 0.5) / Notches, Least[Row], Most[Row]);
	if (Value == Values[Row])
		return;
	Values[Row] = Value;
	if (Row < ArrayCount(Settings))
		Desk.Ask("set" @ Settings[Row] @ Value);
	else
	{
		Desk.Viewport.Actor.MouseSensitivity = Value;
		Desk.Viewport.Actor.SaveConfig();
	}
	if (Row == 0)
		Desk.Ask("Flush");
	Play(Sound'Noises.MenuMove');
}

function Adjust(int Row, int Way)
{
	if (Row < Sliders)
		Slide(Row, ShareOf(Row) + Way / Notches);
	else if (Row == InvertRow)
		Choose(Row);
}

function Drag(int Row, float Share)
{
	if (Row < Sliders && Share > TrackStart - 0.04)
		Slide(Row, (Share - TrackStart) / TrackLength);
}

function Choose(int Row)
{
	if (Row == InvertRow)
	{
		Desk.Viewport.Actor.bInvertMouse = !Desk.Viewport.Actor.bInvertMouse;
		Desk.Viewport.Actor.SaveConfig();
	}
	else if (Row == KeysRow)
		Desk.Open(class'KeysMenu');
	else if (Row > KeysRow)
		Back();
}

function DrawRow(Canvas C, int Row, float Y)
{
	local float X;
	local color Tint;

	X = LeftEdge() + TrackStart * Width;
	Tint = C.DrawColor;
	Write(C, Font'Lettering.Body', Labels[Row], LeftEdge() + 16, Y, 0);
	if (Row < Sliders)
	{
		Fill(C, Dim, X, Y - 2, TrackLength * Width, 4);
		Fill(C, Tint, X, Y - 2, TrackLength * Width * ShareOf(Row), 4);
		Fill(C, Tint, X + TrackLength * Width * ShareOf(Row) - 4, Y - 10, 8, 20);
	}
	else if (Row == InvertRow && Desk.Viewport.Actor.bInvertMouse)
		Write(C, Font'Lettering.Body', On, X, Y, 0);
	else if (Row == InvertRow)
		Write(C, Font'Lettering.Body', Off, X, Y, 0);
}

defaultproperties
{
	Rows=7
	Width=540
	Top=120
	Settings(0)="ini:Engine.Engine.ViewportManager Brightness"
	Settings(1)="ini:Engine.Engine.AudioDevice MusicVolume"
	Settings(2)="ini:Engine.Engine.AudioDevice SoundVolume"
	Least(0)=0.2
	Most(0)=0.7
	Most(1)=255
	Most(2)=255
	Least(3)=0.5
	Most(3)=10.5
}
