class Chick extends Probe;

event PostBeginPlay() { Say("starts as" @ Tag); }

defaultproperties
{
	Reports="EncroachingOn+Destroyed"
	bCollideActors=True
	bBlockActors=True
}
