// The rules of play: who the player is, and where they begin.
class GameInfo extends Info
	native;

// If set, it is used in place of the class that the URL asks for.
var() class<PlayerPawn> DefaultPlayerClass;
// For a pawn that names none itself.
var() class<HUD> HUDType;
var() bool bPauseable;
var() float GameSpeed;

native function string GetNetworkNumber();
native static function string ParseKillMessage(string KillerName, string VictimName, string WeaponName, string DeathMessage);

event DetailChange();

// Options is the URL's tail, such as `?Name=Wren?GameSpeed=0.5`.
event InitGame(string Options, out string Error)
{
	if (HasOption(Options, "GameSpeed"))
		GameSpeed = float(ParseOption(Options, "GameSpeed"));
	SetGameSpeed(GameSpeed);
}

function SetGameSpeed(float NewSpeed)
{
	GameSpeed = FMax(NewSpeed, 0.1);
	Level.TimeDilation = GameSpeed;
}

// What follows `?Key` up to the next option, with a `?` in front. Empty if there is no such key.
private static final function string OptionTail(string Options, string Key)
{
	local int At;

	Options = Options $ "?";
	At = InStr(Caps(Options), Caps("?" $ Key $ "="));
	if (At < 0)
		At = InStr(Caps(Options), Caps("?" $ Key $ "?"));
	if (At < 0)
		return "";
	Options = Mid(Options, At + 1 + Len(Key));
	return "?" $ Left(Options, InStr(Options, "?"));
}

static function bool HasOption(string Options, string Key)
{
	return OptionTail(Options, Key) != "";
}

// Empty if the key is absent or has no value.
static function string ParseOption(string Options, string Key)
{
	return Mid(OptionTail(Options, Key), 2);
}

static function int GetIntOption(string Options, string Key, int Otherwise)
{
	if (ParseOption(Options, Key) == "")
		return Otherwise;
	return int(ParseOption(Options, Key));
}

// The teleporter or start tagged Portal, else the first start meant for play, else any.
function NavigationPoint FindPlayerStart(Pawn Player, optional byte InTeam, optional string Portal)
{
	local NavigationPoint Point;
	local PlayerStart Start, Fallback;

	if (Portal != "")
		foreach AllActors(class'NavigationPoint', Point)
			if (string(Point.Tag) ~= Portal && (Teleporter(Point) != None || PlayerStart(Point) != None))
				return Point;
	foreach AllActors(class'PlayerStart', Start)
	{
		if (Start.bEnabled && Start.bSinglePlayerStart)
			return Start;
		if (Fallback == None)
			Fallback = Start;
	}
	return Fallback;
}

// A player pawn that the map or the saved game already holds.
function PlayerPawn FindUnpossessedPlayer()
{
	local Pawn Candidate;

	for (Candidate = Level.PawnList; Candidate != None; Candidate = Candidate.nextPawn)
		if (PlayerPawn(Candidate) != None && PlayerPawn(Candidate).Player == None && Camera(Candidate) == None)
			return PlayerPawn(Candidate);
	return None;
}

event PlayerPawn Login(string Portal, string Options, out string Error, class<PlayerPawn> SpawnClass)
{
	local NavigationPoint Start;
	local PlayerPawn NewPlayer;

	NewPlayer = FindUnpossessedPlayer();
	if (NewPlayer != None)
		return NewPlayer;

	Start = FindPlayerStart(None, 0, Portal);
	if (Start == None)
	{
		Error = "The map has no player start";
		return None;
	}
	if (DefaultPlayerClass != None)
		SpawnClass = DefaultPlayerClass;
	if (SpawnClass == None)
		SpawnClass = class'PlayerPawn';
	NewPlayer = Spawn(SpawnClass, , , Start.Location, Start.Rotation);
	if (NewPlayer == None)
		Error = "There is no room for the player at" @ Start.Name;
	else
		TriggerEvent(Start.Event, NewPlayer, NewPlayer);
	return NewPlayer;
}

// Sent once the pawn has what it carried from the last level.
event AcceptInventory(Pawn Arrival);

event PostLogin(PlayerPawn NewPlayer)
{
	if (NewPlayer.HUDType == None)
		NewPlayer.HUDType = HUDType;
	NewPlayer.ClientSetMusic(Level.Song, Level.SongSection, Level.CdTrack, MTRAN_Fade);
}

// Puts a dead player back at the start. False if there is no room there.
function bool RestartPlayer(Pawn Player)
{
	local NavigationPoint Start;

	Start = FindPlayerStart(Player);
	if (Start == None || !Player.SetLocation(Start.Location))
		return false;
	Player.ViewRotation = Start.Rotation;
	Player.Velocity = vect(0, 0, 0);
	Player.Health = Player.default.Health;
	return true;
}

function bool SetPause(bool bPause, PlayerPawn Asker)
{
	if (bPause && bPauseable)
		Level.Pauser = string(Asker.Name);
	else
		Level.Pauser = "";
	return bPauseable;
}

defaultproperties
{
	bPauseable=True
	GameSpeed=1
}
