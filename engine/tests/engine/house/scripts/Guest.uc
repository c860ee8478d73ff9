// The player. Tests call these functions from the console.
class Guest extends PlayerPawn;

struct Card { var int Id; var bool bHas; var string Names[2]; };

var travel int Beans;
var travel Card Cards[3];
var int Stay, Possessions;
var bool bSawLesson;
var Note Own, Loose;
var transient Canvas C;

function Desk Desk() { return Desk(Player.Console); }
function string Ask(string Field) { return Desk().GetPropertyText(Field); }
function Tell(string Field, string Value) { Desk().SetPropertyText(Field, Value); }
function string Run(string Line) { return ConsoleCommand(Line); }
function bool Knows(string Line) { return Desk().ConsoleCommand(Line); }

event Possess() { Super.Possess(); Possessions++; bSawLesson = Desk().bLesson; }
event PreRender(Canvas Canvas) { C = Canvas; Desk().Order = Desk().Order @ "PreRender"; Super.PreRender(Canvas); }
event RenderOverlays(Canvas Canvas) { Desk().Order = Desk().Order @ "RenderOverlays"; }
event PostRender(Canvas Canvas) { Desk().Order = Desk().Order @ "PostRender"; Super.PostRender(Canvas); }

// Canvas
function Set(string Field, string Value) { C.SetPropertyText(Field, Value); }
function string Get(string Field) { return C.GetPropertyText(Field); }
function string Cursor() { return int(C.CurX) @ int(C.CurY) @ int(C.CurYL); }
function Tile(float XL, float YL) { C.DrawTile(Texture'Art.Slate', XL, YL, 0, 0, 16, 16); }
function TileClipped(float XL, float YL) { C.DrawTileClipped(Texture'Art.Slate', XL, YL, 0, 0, 16, 16); }
function Mask(bool bMasked) { Texture'Art.Slate'.bMasked = bMasked; }
function Write(bool bReturns, string Text) { C.DrawText(Text, bReturns); }
function WriteLines() { C.DrawText("A" $ Chr(10) $ Chr(10) $ "B"); }
function WriteClipped(bool bHotKey, string Text) { C.DrawTextClipped(Text, bHotKey); }
function string Size(string Text) { local float X, Y; C.TextSize(Text, X, Y); return int(X) @ int(Y); }
function string Wrapped(string Text) { local float X, Y; C.StrLen(Text, X, Y); return int(X) @ int(Y); }
function UseNative(int Height) { Desk().Made = Desk().CreateNativeFont("MS Sans Serif", Height); C.Font = Desk().Made; }
function UseMade() { C.Font = Desk().Made; }
function Portal() { C.DrawPortal(10, 20, 30, 40, self, vect(1, 2, 3), rot(0, 5, 0)); }
function ShowPointer(bool bShow) { Player.bShowWindowsMouse = bShow; }
function string Pointer() { return Player.bWindowsMouseAvailable @ int(Player.WindowsMouseX) @ int(Player.WindowsMouseY); }
function string Load(string Path) { return string(DynamicLoadObject(Path, class'Texture', true)); }
function string Text(string Key) { return GetLanguage() @ Localize("Words", Key, "House"); }

function string Picture(string Path)
{
	local Texture Made;

	Made = CreateTextureFromBMP("Slot", Path);
	if (Made == None)
		return "None";
	C.DrawIcon(Made, 1);
	return Made.USize @ Made.VSize;
}

// Travel and saves
function Leave(string URL, bool bItems) { Level.ServerTravel(URL, bItems); }
function string Address() { return Level.GetLocalURL(); }
function string Entry() { return GetEntryLevel().Title; }
function string EntryTime() { return string(int(64 * GetEntryLevel().TimeSeconds)); }
function PickCursor(byte Shape) { Player.SelectedCursor = Shape; }
function Breed() { Spawn(class'Sleeper',, 'Bred'); }
function SetDefault(int Value) { class'Sleeper'.default.Scratch = Value; }
function Churn() { local int I; for (I = 0; I < 200; I++) Spawn(class'Scribe').Destroy(); }

function Pack()
{
	local Stick First, Second;

	First = Spawn(class'Stick');
	Second = Spawn(class'Stick');
	First.GiveTo(self);
	Second.GiveTo(self);
	First.Charge = 1;
	Second.Charge = 2;
	Second.Dents = 5;
	Second.Twin = First;
}

function Scribble()
{
	Own = new(self) class'Note';
	Own.Text = "own";
	Loose = new(Desk()) class'Note';
	Loose.Text = "loose";
	Loose.Next = new(Desk()) class'Note';
	Loose.Next.Next = Loose;
	Loose.Words[1] = 'Second';
	Desk().Note = Loose;
	Desk().Held = self;
}

function HireNarrator()
{
	local Narrator Prompter;

	Prompter = Spawn(class'Narrator', , , vect(70, 0, 50));
	Prompter.Line = "upon a time";
	Desk().Held = Spawn(class'Narrator', Prompter);
	Narrator(Desk().Held).Line = "Once";
}

function string Story() { return Narrator(Desk().Held).Tell(); }
function string Notes() { return (Own != None && Own.Text == "own" && Own.Outer == self) @ (Loose != None); }
function string DeskNote() { return Desk().Note.Text @ (Desk().Note.Next.Next == Desk().Note) @ Desk().Note.Words[1]; }

function bool Describe(string File, int Beans, string Map)
{
	local GameSaveInfo Info;

	Info = new class'GameSaveInfo';
	Info.numBeans = Beans;
	Info.numStars = 2;
	Info.numPoints = 3;
	Info.savePointID = -1;
	Info.currentLevelString = Map;
	return SaveGameSaveInfo(File, Info);
}

function string Slot(string File)
{
	local GameSaveInfo Info;

	Info = new class'GameSaveInfo';
	Info.currentLevelString = "Unread";
	if (!LoadGameSaveInfo(File, Info))
		return "Empty";
	return Info.numBeans @ Info.numStars @ Info.numPoints @ Info.savePointID @ Info.currentLevelString;
}

defaultproperties
{
	HUDType=class'Board'
}
