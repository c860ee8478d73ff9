// Flies the way it faces, and bursts on the first thing that it meets.
class Projectile extends Actor
	abstract
	native;

var() float Speed, MaxSpeed, Damage;
var() int MomentumTransfer;
var() name MyDamageType;
var() Sound SpawnSound, ImpactSound;

event PostBeginPlay()
{
	Velocity = vector(Rotation) * Speed;
	PlaySound(SpawnSound);
}

event bool EncroachingOn(Actor Other)
{
	return Other.Brush != None;
}

singular event Touch(Actor Other)
{
	if (Other != Instigator && (Other.bProjTarget || Other.bBlockActors && Other.bBlockPlayers))
		ProcessTouch(Other, Location);
}

function ProcessTouch(Actor Other, vector HitLocation)
{
	Other.TakeDamage(Damage, Instigator, HitLocation, MomentumTransfer * Normal(Velocity), MyDamageType);
	Explode(HitLocation, -Normal(Velocity));
}

event HitWall(vector HitNormal, Actor Wall)
{
	Explode(Location, HitNormal);
}

function Explode(vector HitLocation, vector HitNormal)
{
	PlaySound(ImpactSound);
	Destroy();
}

defaultproperties
{
	Physics=PHYS_Projectile
	DrawType=DT_Mesh
	LifeSpan=140
	MaxSpeed=2000
	CollisionRadius=0
	CollisionHeight=0
	bCollideActors=True
	bCollideWorld=True
	bDirectional=True
}
