// Walks straight on, and turns every second or two, so that none ends up standing at a wall.
class Walker extends Pawn;

event PostBeginPlay()
{
	SetPhysics(PHYS_Falling);
	SetTimer(1.0 + FRand(), true);
	Timer();
}

event Timer()
{
	Acceleration = AccelRate * Normal(VRand() * vect(1, 1, 0));
}

defaultproperties
{
	CollisionRadius=15
	CollisionHeight=42
	AccelRate=500
	GroundSpeed=200
	DesiredSpeed=1
}
