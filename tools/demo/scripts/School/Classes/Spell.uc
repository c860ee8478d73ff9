// A bolt that homes on its Target. What it strikes decides what that means.
class Spell extends Projectile
	abstract;

var byte Kind; // It works on what has this eVulnerableToSpell.
var localized string SpellName;
var Gesture Pattern;
var color Tint;
var Texture Badge;
var Sound Incantation;
var class<Sparks> BurstClass;
var Sparks Trail;

// Whether Other is a spell that works on Victim.
static function bool Affects(Actor Other, Actor Victim)
{
	return Spell(Other) != None && Spell(Other).Kind != 0 && Spell(Other).Kind == Victim.eVulnerableToSpell;
}

// The middle of what is seen of Mark. Its Location may be at its feet, or at a hinge.
static function vector AimPoint(Actor Mark)
{
	local BoundingBox Seen;

	Seen = Mark.GetWorldCollisionBox(true);
	return (Seen.Min + Seen.Max) / 2;
}

event PostBeginPlay()
{
	Super.PostBeginPlay();
	Trail = Spawn(class'SpellTrail', self);
	Trail.Dye(Tint);
}

event Tick(float DeltaTime)
{
	if (Target != None && !Target.bDeleteMe)
		Velocity = Speed * Normal(AimPoint(Target) - Location);
}

function ProcessTouch(Actor Other, vector HitLocation)
{
	Explode(HitLocation, -Normal(Velocity));
}

event Destroyed()
{
	Trail.Shutdown();
	Spawn(BurstClass).Dye(Tint);
}

defaultproperties
{
	Speed=700
	LifeSpan=2
	DrawType=DT_Sprite
	Style=STY_Translucent
	DrawScale=0.5
	BurstClass=class'Burst'
	ImpactSound=Sound'Noises.Burst'
}
