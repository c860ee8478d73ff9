// Walks straight on, and turns every second or two.
class Wanderer extends Pawn;

event PostBeginPlay()
{
	LoopAnim('walk');
	SetTimer(1.0 + FRand(), true);
	Timer();
}

event Timer()
{
	Acceleration = AccelRate * Normal(VRand() * vect(1, 1, 0));
	DesiredRotation = rotator(Acceleration);
}

defaultproperties
{
	Physics=PHYS_Walking
	DrawType=DT_Mesh
	Mesh=SkeletalMesh'Folk.Apprentice'
	CollisionRadius=15
	CollisionHeight=42
	AccelRate=500
	GroundSpeed=120
}
