// Walks about in every way that the engine tells apart, and counts its events.
class Rover extends Pawn;

var int Walls, Turns, Touches, Zones;

event PreBeginPlay()
{
	SetCollisionSize(10 + Rand(16), 20 + Rand(24));
	GroundSpeed = 60 + Rand(500);
	MaxStepHeight = 8 + Rand(25);
	// Only HP1 has this variable.
	SetPropertyText("MaxMountHeight", string(64 * int(Rand(8) == 0)));
	EyeHeight = Rand(40);
	bAvoidLedges = Rand(4) == 0;
	bCanFly = Rand(8) == 0;
	bCanJump = Rand(2) == 0;
	RotationRate.Yaw = 20000 + Rand(30000);
	RotationRate.Roll = 3000 * Rand(2);
	MinHitWall = FRand() - 1.0;
}

event PostBeginPlay()
{
	if (Rand(2) == 0)
		Disable('HitWall');
	SetPhysics(PHYS_Falling);
	SetTimer(0.5 + FRand(), true);
}

event Timer()
{
	Acceleration = AccelRate * Normal(VRand() * vect(1, 1, 0)) * int(Rand(6) != 0);
	DesiredRotation = rotator(Acceleration);
	Destination = Location + Acceleration;
	MoveTimer = 5;
	bFromWall = false;
	PainTime = FRand() * Rand(2);
}

event HitWall(vector HitNormal, Actor Wall)
{
	Walls++;
}

event EndedRotation()
{
	Turns++;
}

event Touch(Actor Other)
{
	Touches++;
}

event ZoneChange(ZoneInfo NewZone)
{
	Zones++;
}

event Landed(vector HitNormal) {}
event PainTimer() {}
event FootZoneChange(ZoneInfo NewZone) {}
event HeadZoneChange(ZoneInfo NewZone) {}
event BaseChange() {}
event FellOutOfWorld() {}
event EncroachedBy(Actor Other) {}

defaultproperties
{
	AccelRate=900
	DesiredSpeed=1
}
