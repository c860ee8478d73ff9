// Marks where its owner aims: a ring of sparks between two glows, which opens round any target.
class Reticle extends Sparks;

const RestingSize = 8.0;

var Caster Caster;
var Actor Victim;
var bool bLockedOn;
var Sparks Glows[2];
var GestureFX Sign; // The gesture of the spell that the victim gives way to.

event PostBeginPlay()
{
	Caster = Caster(Owner);
	Glows[0] = Spawn(class'RedGlow', self);
	Glows[1] = Spawn(class'CyanGlow', self);
}

event Destroyed()
{
	Glows[0].Destroy();
	Glows[1].Destroy();
	HideSign();
	StopSound(Sound'Noises.TargetLoop', SLOT_Interact);
	PlaySound(Sound'Noises.TargetLost');
}

// A target on the line of aim, else one near it, unless something solid is in the way.
function Actor Seek(out vector Point)
{
	local Actor Other;
	local vector End, HitNormal;

	End = Caster.Location + Caster.AimRange() * vector(Caster.AimRotation());
	foreach Caster.TraceActors(class'Actor', Other, Point, HitNormal, End, Caster.Location)
	{
		if (Other.bProjTarget)
			return Other;
		if (Other.bBlockActors)
			return None;
	}
	if (Caster.Trace(Point, HitNormal, End, Caster.Location, false) == None)
		Point = End;
	return Caster.AutoAim();
}

function bool ShowsSignLate()
{
	return Character(Victim) != None && !Character(Victim).bGestureOnTargeting;
}

function GestureFX MakeSign(class<GestureFX> Kind)
{
	local GestureFX Made;

	if (Victim == None || Victim.eVulnerableToSpell == 0)
		return None;
	Made = Spawn(Kind);
	Made.Show(Wand(Caster.Weapon).SpellAgainst(Victim));
	Made.DrawScale = FClamp(SourceWidth.Base, 40, 72);
	return Made;
}

function HideSign()
{
	if (Sign != None)
		Sign.Shutdown();
	Sign = None;
}

function SetVictim(Actor NewVictim)
{
	local BoundingBox Box;

	HideSign();
	Victim = NewVictim;
	bLockedOn = Victim != None;
	SourceWidth.Base = RestingSize;
	SourceHeight.Base = RestingSize;
	if (!bLockedOn)
	{
		StopSound(Sound'Noises.TargetLoop', SLOT_Interact);
		return;
	}
	Victim.Targeted();
	Box = Victim.GetWorldCollisionBox();
	SourceWidth.Base = FMax(Box.Max.X - Box.Min.X, Box.Max.Y - Box.Min.Y) * Victim.SizeModifier;
	SourceHeight.Base = (Box.Max.Z - Box.Min.Z) * Victim.SizeModifier;
	Wand(Caster.Weapon).ChooseSpell(Victim);
	PlaySound(Sound'Noises.TargetLoop', SLOT_Interact);
	if (!ShowsSignLate())
		Sign = MakeSign(class'GestureFX');
}

function Place(Actor Part, vector Point)
{
	Part.SetLocation(Point);
	Part.SetRotation(Caster.AimRotation());
}

auto state Seeking
{
	event Tick(float DeltaTime)
	{
		local Actor Found;
		local vector Point;

		Found = Seek(Point);
		if (Found != Victim)
			SetVictim(Found);
		// In front of the victim, so that it does not hide the sparks.
		if (bLockedOn)
		{
			Point = class'Spell'.static.AimPoint(Victim);
			Point += Normal(Caster.Location - Point) * 0.72 * SourceWidth.Base;
		}
		Place(self, Point);
		Place(Glows[0], Point);
		Place(Glows[1], Point);
		if (Sign != None)
			Place(Sign, Point);
	}

	event EndState()
	{
		if (ShowsSignLate())
			MakeSign(class'GestureFlash');
	}
}

defaultproperties
{
	ParticlesPerSec=(Base=70)
	SourceWidth=(Base=8)
	SourceHeight=(Base=8)
	Speed=(Base=-20,Rand=-30)
	AngularSpreadWidth=(Base=80)
	AngularSpreadHeight=(Base=80)
	Lifetime=(Base=0.3,Rand=0.2)
	SizeWidth=(Base=6,Rand=5)
	SizeLength=(Base=6,Rand=5)
}
