// The beacon's fire. It appears when triggered, and is carried on the pupil's left hand.
class StolenFlame extends Flames;

event Trigger(Actor Other, Pawn EventInstigator)
{
	Super.Trigger(Other, EventInstigator);
	LightType = LT_Steady;
	SetCollision(true, false, false);
}

event Touch(Actor Other)
{
	if (Pupil(Other) == None)
		return;
	SetCollision(false, false, false);
	SetOwner(Other);
	AnimBone = Other.BoneNumber('LeftHand') + 1;
	SetPhysics(PHYS_Trailer);
	Pupil(Other).Burden = self;
	Pupil(Other).Hud().Hint('Kindle');
	Other.PlaySound(Sound'Noises.Pickup', SLOT_None);
}

defaultproperties
{
	bEmit=False
	SourceWidth=(Base=4)
	SourceHeight=(Base=4)
	Speed=(Base=5,Rand=10)
	Lifetime=(Base=0.4,Rand=0.3)
	SizeWidth=(Base=14,Rand=8)
	SizeLength=(Base=14,Rand=8)
	WindModifier=0.3
	CollisionRadius=32
	CollisionHeight=40
	LightHue=25
	LightSaturation=60
	LightBrightness=240
	LightRadius=12
}
