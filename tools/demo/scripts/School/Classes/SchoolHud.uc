// Hearts, embers and spells; hints and subtitles; and the bars of a cutscene.
class SchoolHud extends HUD;

const BarHeight = 56.0;
const Margin = 12.0;
const IconSize = 32.0;

var bool bCutSceneMode, bOff;
var float Bars;
var string SubtitleText, HintText, News;
var float SubtitleTime, HintTime, NewsTime;
var color White, Gold, Dim, Black;

static function string Filled(name Key, coerce string Value)
{
	return class'SchoolConsole'.static.Replaced(Localize("News", string(Key), "Words"), "%s", Value);
}

function Subtitle(string Text, float Seconds)
{
	SubtitleText = Text;
	SubtitleTime = Seconds;
}

// The latest hint is also the pause menu's objective.
function Hint(name Key)
{
	Pupil(Owner).Objective = Key;
	HintText = "";
	if (Pupil(Owner).SchoolConsole() != None)
		HintText = Pupil(Owner).SchoolConsole().HintFor(Key);
	HintTime = 9;
}

function Announce(string Text)
{
	News = Text;
	NewsTime = 3;
}

function Message(PlayerReplicationInfo Sender, coerce string Text, name Type)
{
	Announce(Text);
}

event Tick(float DeltaTime)
{
	SubtitleTime = FMax(SubtitleTime - DeltaTime, 0);
	NewsTime = FMax(NewsTime - DeltaTime, 0);
	if (SubtitleTime == 0 && Pupil(Owner).Lesson == None)
		HintTime = FMax(HintTime - DeltaTime, 0);
}

event PostRender(Canvas C)
{
	if (bOff || Level.Pauser != "")
		return;
	DrawBars(C);
	if (!bCutSceneMode)
		DrawCounters(C, Pupil(Owner));
	if (NewsTime > 0)
		DrawCaption(C, Font'Lettering.Body', News, Gold, 0.25 * C.SizeY);
	if (SubtitleTime > 0)
		DrawCaption(C, Font'Lettering.Small', SubtitleText, White, C.SizeY - 6);
	else if (HintTime > 0)
		DrawCaption(C, Font'Lettering.Small', HintText, Gold, C.SizeY - 6);
}

// They close a fifth of their gap at each call.
function DrawBars(Canvas C)
{
	Bars += (BarHeight * float(bCutSceneMode) - Bars) / 5;
	if (Bars < 0.5)
		return;
	C.DrawColor = Black;
	C.SetPos(0, 0);
	C.DrawRect(Texture'MenuArt.Plain', C.SizeX, Bars);
	C.SetPos(0, C.SizeY - Bars);
	C.DrawRect(Texture'MenuArt.Plain', C.SizeX, Bars);
}

function DrawIcon(Canvas C, Texture Icon, float X, float Y, bool bLit)
{
	C.DrawColor = Dim;
	if (bLit)
		C.DrawColor = White;
	C.SetPos(X, Y);
	C.DrawIcon(Icon, 1);
}

function DrawCounters(Canvas C, Pupil Star)
{
	local int Index;
	local Wand Held;

	for (Index = 0; Index < 5; Index++)
		DrawIcon(C, Texture'MenuArt.Heart', Margin + Index * IconSize, Margin, Star.Health > 20 * Index);
	Held = Wand(Star.Weapon);
	for (Index = 1; Held != None && Index < ArrayCount(Held.Known); Index++)
		if (Held.Known[Index] != None)
			DrawIcon(C, Held.Known[Index].default.Badge, Margin + (Index - 1) * (IconSize + 4), Margin + IconSize + 4,
				Held.Selected == Held.Known[Index]);
	DrawCount(C, Texture'MenuArt.Flame', Star.Embers, Margin);
	DrawCount(C, Texture'MenuArt.Star', Star.Points, Margin + IconSize + 4);
	if (Star.Kite != None)
		DrawCaption(C, Font'Lettering.Body', Filled('Hoops', Star.Kite.Passed @ "/" @ Star.Kite.Hoops), White, 42);
}

// Darkens what lies behind a text, so that it can be read against any sky.
function DrawGround(Canvas C, float X, float Y, float Width, float Height)
{
	C.Style = 4;
	C.SetPos(X, Y);
	C.DrawRect(Texture'MenuArt.Shade', Width, Height);
	C.Style = 1;
}

function DrawCount(Canvas C, Texture Icon, coerce string Count, float Y)
{
	local float Width, Height;

	C.Font = Font'Lettering.Body';
	C.TextSize(Count, Width, Height);
	DrawGround(C, C.SizeX - Margin - IconSize - 12 - Width, Y, Width + IconSize + 16, IconSize);
	DrawIcon(C, Icon, C.SizeX - Margin - IconSize, Y, true);
	C.SetPos(C.SizeX - Margin - IconSize - 4 - Width, Y);
	C.DrawText(Count);
}

// Wrapped and centred on a dark ground, with its last line ending at Bottom.
function DrawCaption(Canvas C, Font Face, string Text, color Tint, float Bottom)
{
	local float Width, Height;

	C.Font = Face;
	C.DrawColor = Tint;
	C.bCenter = true;
	C.SetClip(FMin(C.SizeX, 640) - 2 * Margin, C.SizeY);
	C.SetPos(0, 0);
	C.StrLen(Text, Width, Height);
	DrawGround(C, int((C.SizeX - Width) / 2) - 8, Bottom - Height, Width + 16, Height + 2);
	C.SetPos(C.SizeX / 2, Bottom - Height);
	C.DrawText(Text);
	C.SetClip(C.SizeX, C.SizeY);
	C.bCenter = false;
}

defaultproperties
{
	White=(R=255,G=255,B=255)
	Gold=(R=255,G=220,B=120)
	Dim=(R=90,G=90,B=100)
}
