// Shoves blocks, strikes gongs and scatters wisps.
class PushSpell extends Spell;

defaultproperties
{
	Kind=1
	Pattern=Gesture'Folk.PushGesture'
	Tint=(R=255,G=150,B=50)
	Texture=Texture'Folk.PushGlow'
	Badge=Texture'MenuArt.PushBadge'
	SpawnSound=Sound'Noises.PushCast'
	Incantation=Sound'Speech.PupilPush'
	LightType=LT_Steady
	LightHue=20
	LightSaturation=40
	LightBrightness=255
	LightRadius=9
}
