// Opens locks.
class UnlockSpell extends Spell;

defaultproperties
{
	Kind=2
	Pattern=Gesture'Folk.UnlockGesture'
	Tint=(R=80,G=190,B=255)
	Texture=Texture'Folk.UnlockGlow'
	Badge=Texture'MenuArt.UnlockBadge'
	SpawnSound=Sound'Noises.UnlockCast'
	Incantation=Sound'Speech.PupilUnlock'
	LightType=LT_Steady
	LightHue=145
	LightSaturation=60
	LightBrightness=255
	LightRadius=9
}
