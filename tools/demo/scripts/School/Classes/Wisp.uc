// A scrap of gloom, which drifts after a pupil who comes near its home and stings him.
class Wisp extends Actor;

const StingReach = 44.0;
const StingRest = 2.0;

var() float Territory, Speed;
var() int Pushes; // How many it takes to scatter it.
var color Violet;
var vector Home;
var float Rest;
var Pupil Prey;

event PostBeginPlay()
{
	Home = Location;
	LoopAnim('Drift');
	Shadow = Spawn(class'BlobShadow', self);
	Spawn(class'Twinkle', self).Dye(Violet);
}

function SetPrey(Pupil NewPrey)
{
	if (Prey != None && Prey.Attacker == self)
		Prey.Attacker = None;
	Prey = NewPrey;
	if (Prey != None)
		Prey.Attacker = self;
}

event Tick(float DeltaTime)
{
	local Pupil Near, Found;
	local vector Goal;

	foreach RadiusActors(class'Pupil', Near, Territory, Home)
		if (Near.Health > 0 && Near.Physics != PHYS_Flying && !Near.bInterpolating && FastTrace(Near.Location))
			Found = Near;
	SetPrey(Found);
	Rest -= DeltaTime;
	Goal = Home + Vec(0, 0, 8 * Sin(2 * Level.TimeSeconds));
	if (Prey != None)
	{
		DesiredRotation.Yaw = rotator(Prey.Location - Location).Yaw;
		if (Rest <= 0)
			Goal = Prey.Location + vect(0, 0, 16);
		if (Rest <= 0 && VSize(Goal - Location) < StingReach * DrawScale)
		{
			Rest = StingRest;
			Prey.TakeDamage(20, None, Location, 12000 * Normal(Goal - Location), 'Stung');
		}
	}
	Move(Normal(Goal - Location) * FMin(VSize(Goal - Location), Speed * DeltaTime));
}

event Touch(Actor Other)
{
	if (!class'Spell'.static.Affects(Other, self))
		return;
	PlaySound(Sound'Noises.Vanish', SLOT_None);
	Spawn(class'Burst').Dye(Violet);
	Rest = StingRest;
	if (--Pushes > 0)
	{
		Recoil();
		return;
	}
	if (Pupil(Other.Instigator) != None)
		Pupil(Other.Instigator).Points += 25 * default.Pushes;
	TriggerEvent(Event, self, Other.Instigator);
	Destroy();
}

function Recoil();

event Destroyed()
{
	SetPrey(None);
}

defaultproperties
{
	Territory=300
	Speed=70
	Pushes=1
	Violet=(R=170,G=90,B=255)
	eVulnerableToSpell=1
	DrawType=DT_Mesh
	Mesh=LodMesh'Props.WispMesh'
	AmbientSound=Sound'Noises.Moan'
	SoundRadius=20
	Physics=PHYS_Rotating
	bRotateToDesired=True
	RotationRate=(Yaw=30000)
	bCollideActors=True
	bProjTarget=True
	CollisionRadius=16
	CollisionHeight=20
	LightType=LT_SubtlePulse
	LightHue=195
	LightSaturation=60
	LightBrightness=255
	LightRadius=7
	LightPeriod=50
	AmbientGlow=80
}
