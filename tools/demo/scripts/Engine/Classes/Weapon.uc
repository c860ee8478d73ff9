// What a pawn holds in its hand.
class Weapon extends Inventory
	abstract
	native;

var() class<Projectile> ProjectileClass, AltProjectileClass;
var() vector FireOffset; // From the holder's eyes, as they face.
var bool bPointing;

function GiveTo(Pawn Other)
{
	Super.GiveTo(Other);
	if (Other.Weapon == None)
		Other.Weapon = self;
}

function Fire(float Value)
{
	ProjectileFire(ProjectileClass);
}

function AltFire(float Value)
{
	ProjectileFire(AltProjectileClass);
}

function Projectile ProjectileFire(class<Projectile> ProjClass)
{
	local Pawn Holder;
	local vector Start;

	Holder = Pawn(Owner);
	if (Holder == None || ProjClass == None)
		return None;
	Start = Holder.Location + Vec(0, 0, Holder.EyeHeight) + (FireOffset >> Holder.ViewRotation);
	return Holder.Spawn(ProjClass, , , Start, Holder.AdjustAim(ProjClass.default.Speed, Start, 0, false, false));
}
