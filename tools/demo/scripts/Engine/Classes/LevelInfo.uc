// The level's first actor: its clock and lists, and the zone wherever there is no other.
class LevelInfo extends ZoneInfo
	native;

enum ELevelAction { LEVACT_None, LEVACT_Loading, LEVACT_Saving, LEVACT_Connecting, LEVACT_Precaching };
enum ENetMode { NM_Standalone, NM_DedicatedServer, NM_ListenServer, NM_Client };

var() localized string Title, LevelEnterText;
var() string Author;
var LevelSummary Summary;
var() class<GameInfo> DefaultGameType;
var() float Brightness;
var Texture DefaultTexture;
var(Audio) Music Song;
var(Audio) byte SongSection, CdTrack;

var() float TimeDilation;
var float TimeSeconds;
var transient int Year, Month, Day, DayOfWeek, Hour, Minute, Second, Millisecond;
var string Pauser; // The game is paused while this is not empty.
var bool bBegunPlay, bStartup, bPlayersOnly, bHighDetailMode, bDropDetail, bAggressiveLOD;
var transient ELevelAction LevelAction;
var ENetMode NetMode;
var string ComputerName, EngineVersion, MinNetVersion;

var GameInfo Game;
var const Pawn PawnList;
var const NavigationPoint NavigationPointList;
var SpawnNotify SpawnNotify;

// The engine travels to NextURL once the countdown has run out.
var string NextURL;
var bool bNextItems;
var float NextSwitchCountdown;

native function string GetLocalURL();
native function string GetAddressURL();

event ServerTravel(string URL, bool bItems)
{
	if (NextURL != "")
		return;
	NextURL = URL;
	bNextItems = bItems;
	NextSwitchCountdown = 0;
}

defaultproperties
{
	Title="Untitled"
	Brightness=1
	TimeDilation=1
	CdTrack=255
	bHighDetailMode=True
}
