// A plain actor that logs the events which it is asked to.
class Probe extends Actor;

#include Reports.uci

event PreBeginPlay() { Report('PreBeginPlay'); }
event BeginPlay() { Report('BeginPlay'); }

defaultproperties
{
	CollisionRadius=10
	CollisionHeight=10
}
