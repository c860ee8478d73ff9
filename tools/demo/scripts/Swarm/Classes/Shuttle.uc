// Flies straight to Goal and back again, through everything.
class Shuttle extends Projectile;

var() vector Goal;
var() float FlightTime;
var vector Start;

event PostBeginPlay()
{
	Start = Location;
	Velocity = (Goal - Location) / FlightTime;
	SetTimer(FlightTime, true);
}

// Each flight is aimed afresh, so that rounding never carries it out of its room.
event Timer()
{
	local vector Reached;

	Reached = Goal;
	Goal = Start;
	Start = Reached;
	Velocity = (Goal - Location) / FlightTime;
}

defaultproperties
{
	FlightTime=10
	LifeSpan=0
	bCollideActors=False
	bCollideWorld=False
	Mesh=Mesh'Props.EmberMesh'
}
