// Picks the spell that its target gives way to, and casts it.
class Wand extends Weapon;

var() bool bAutoSelectSpell;
var class<Spell> SpellFor[3]; // By eVulnerableToSpell.
var travel class<Spell> Known[3]; // Only the HUD reads this: any spell can be cast.
var travel class<Spell> Selected;
var bool bCasting;

// It is drawn in his hand, so it must not be hidden.
function GiveTo(Pawn Other)
{
	Super.GiveTo(Other);
	bHidden = false;
}

// Its light follows its tip, and swells while he aims.
event Tick(float DeltaTime)
{
	if (Pawn(Owner) == None)
		return;
	SetLocation(Pawn(Owner).WeaponLoc + 16 * vector(Pawn(Owner).WeaponRot));
	LightBrightness = Clamp(LightBrightness + (2 * int(bPointing) - 1) * int(600 * DeltaTime), default.LightBrightness, 255);
}

function Learn(class<Spell> NewSpell)
{
	Known[NewSpell.default.Kind] = NewSpell;
	Selected = NewSpell;
}

function class<Spell> SpellAgainst(Actor Victim)
{
	return SpellFor[Min(Victim.eVulnerableToSpell, ArrayCount(SpellFor) - 1)];
}

function ChooseSpell(Actor Victim)
{
	if (bAutoSelectSpell)
		Selected = SpellAgainst(Victim);
}

function CastAt(Actor Mark, Actor Attacker)
{
	local Pawn Holder;
	local vector Tip;
	local Spell Bolt;

	if (Attacker == None)
		ChooseSpell(Mark);
	else
	{
		Selected = SpellAgainst(Attacker);
		if (Reticle(Mark) != None)
			Mark = Attacker;
	}
	Holder = Pawn(Owner);
	Tip = Holder.WeaponLoc + 16 * vector(Holder.WeaponRot);
	if (!FastTrace(Tip, Holder.Location))
		Tip = Holder.Location;
	Bolt = Holder.Spawn(Selected, , , Tip, rotator(class'Spell'.static.AimPoint(Mark) - Tip));
	if (Bolt == None)
		return;
	Bolt.Target = Mark;
	if (Bolt.Incantation != None)
		Holder.PlaySound(Bolt.Incantation, SLOT_Talk);
}

defaultproperties
{
	bAutoSelectSpell=True
	SpellFor(0)=class'DudSpell'
	SpellFor(1)=class'PushSpell'
	SpellFor(2)=class'UnlockSpell'
	Known(0)=class'DudSpell'
	Selected=class'DudSpell'
	DrawType=DT_None
	ThirdPersonMesh=LodMesh'Props.WandMesh'
	bCollideActors=False
	LightType=LT_Steady
	LightHue=32
	LightSaturation=170
	LightBrightness=110
	LightRadius=7
}
