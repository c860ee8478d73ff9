// What the levels ask of the console, which outlives them: travel, saving and coming back from a fall.
class SchoolConsole extends Console;

var int Slot; // A map that is started directly has one that no menu shows.
var bool bSlotIsOurs; // It holds this run's game, and not an older one.
var bool bSaveOnArrival;
var int LoadingSlot; // It becomes the slot only if its game can be read. -1 for none.

static function string Replaced(string Text, string Old, string With)
{
	local int At;

	At = InStr(Text, Old);
	if (At < 0)
		return Text;
	return Left(Text, At) $ With $ Replaced(Mid(Text, At + Len(Old)), Old, With);
}

static function string Word(string Section, string Key)
{
	return Localize(Section, Key, "Words");
}

// The map's name, without its extension.
static function string MapOf(string URL)
{
	return Left(URL, InStr(URL $ ".", "."));
}

function string Ask(string Command)
{
	return Viewport.Actor.ConsoleCommand(Command);
}

static function string KeyLabel(string KeyName)
{
	local string Label;

	Label = Word("Keys", KeyName);
	if (Left(Label, 2) == "<?")
		return KeyName;
	return Label;
}

// The first key from Code on whose binding is that alias, or -1.
function int NextKeyFor(string Alias, int Code)
{
	while (Code < 255 && !(Ask("KEYBINDING" @ Ask("KEYNAME" @ Code)) ~= Alias))
		Code++;
	if (Code == 255)
		return -1;
	return Code;
}

// In a hint, an alias in braces stands for its key.
function string HintFor(name Key)
{
	local string Text, Alias;

	Text = Word("Hints", string(Key));
	while (InStr(Text, "{") >= 0 && InStr(Text, "}") > InStr(Text, "{"))
	{
		Alias = Mid(Left(Text, InStr(Text, "}")), InStr(Text, "{") + 1);
		Text = Replaced(Text, "{" $ Alias $ "}", "[" $ KeyLabel(Ask("KEYNAME" @ Max(NextKeyFor(Alias, 1), 0))) $ "]");
	}
	return Text;
}

function ChangeLevel(string URL, bool bItems)
{
	Viewport.Actor.Level.ServerTravel(URL, bItems);
	bSaveOnArrival = true;
	LoadingSlot = -1;
}

event Tick(float DeltaTime)
{
	Super.Tick(DeltaTime);
	if (!bSaveOnArrival || Viewport.Actor.Level.NextURL != "")
		return;
	bSaveOnArrival = false;
	if (Pupil(Viewport.Actor) != None)
		Save(-1);
}

// The save holds the level as it is at this moment, but never paused.
function Save(int SavePoint)
{
	local Pupil Star;
	local GameSaveInfo Info;
	local string Pauser, Fault;

	Star = Pupil(Viewport.Actor);
	Pauser = Star.Level.Pauser;
	Star.Level.Pauser = "";
	Fault = Ask("SaveGame" @ Slot);
	Star.Level.Pauser = Pauser;

	Info = new class'GameSaveInfo';
	Info.numBeans = Star.Embers;
	Info.numPoints = Star.Points;
	Info.savePointID = SavePoint;
	Info.currentLevelString = MapOf(Star.Level.LevelEnterText);
	if (Fault == "" && Star.SaveGameSaveInfo("GameSaveInfo" $ Slot, Info))
	{
		bSlotIsOurs = true;
		Star.Hud().Announce(Word("News", "Saved"));
	}
	else
		Star.Hud().Announce(Word("News", "NotSaved"));
}

function Load(int NewSlot)
{
	LoadingSlot = NewSlot;
	Ask("open save" $ NewSlot $ ".usa");
}

event NotifyLevelChange()
{
	if (LoadingSlot < 0)
		return;
	Slot = LoadingSlot;
	bSlotIsOurs = true;
	LoadingSlot = -1;
}

function Respawn()
{
	LoadingSlot = -1;
	if (bSlotIsOurs)
		Load(Slot);
	else
		Viewport.Actor.Level.ServerTravel("?Restart", false);
}

function ShowEnding();

defaultproperties
{
	Slot=99
	LoadingSlot=-1
}
