// What comes out with no target: a puff of smoke. Its pattern is never shown.
class DudSpell extends Spell;

defaultproperties
{
	Pattern=Gesture'Folk.PushGesture'
	Speed=160
	LifeSpan=0.3
	Tint=(R=170,G=170,B=180)
	Texture=Texture'Folk.Smoke'
	DrawScale=0.2
	BurstClass=class'Puff'
	SpawnSound=Sound'Noises.Dud'
	ImpactSound=None
}
