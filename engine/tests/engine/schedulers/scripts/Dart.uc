// Flies and turns until it hits something or expires, and leaves another in its place. So rows keep being moved.
class Dart extends Projectile;

var vector Home;

event PostBeginPlay()
{
	Home = Location;
	Velocity = VRand() * 400;
	Acceleration = VRand() * 100 * Rand(2);
	MaxSpeed = 200 + Rand(400);
	LifeSpan = 0.2 + FRand();
	bRotateToDesired = Rand(2) == 0;
	bFixedRotationDir = Rand(2) == 0;
	DesiredRotation = RotRand();
	RotationRate = RotRand();
}

event HitWall(vector HitNormal, Actor Wall)
{
	Velocity = MirrorVectorByNormal(Velocity, HitNormal);
}

event Touch(Actor Other) {}

event Expired()
{
	local Dart Heir;

	Heir = Spawn(class'Dart', , , Home);
	if (Heir != None)
		Heir.SetCollision(bCollideActors, false, false);
}

defaultproperties
{
	bBounce=True
	CollisionRadius=4
	CollisionHeight=4
}
