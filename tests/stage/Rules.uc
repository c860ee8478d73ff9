// A game that only hands the player the map's Hero.
class Rules extends GameInfo;

var float TimeAtInit;

event InitGame(string Options, out string Error) { TimeAtInit = Level.TimeSeconds; }
event PreBeginPlay();
event PostBeginPlay();
event DetailChange();
event AcceptInventory(Pawn Arrival);
event PostLogin(PlayerPawn NewPlayer);
function bool IsRelevant(Actor Other) { return true; }

event PlayerPawn Login(string Portal, string Options, out string Error, class<PlayerPawn> SpawnClass)
{
	local Hero Found;

	foreach AllActors(class'Hero', Found)
		return Found;
}
