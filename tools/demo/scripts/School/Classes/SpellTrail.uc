// Sparks along a bolt's way.
class SpellTrail extends Sparks;

defaultproperties
{
	Physics=PHYS_Trailer
	Distribution=DIST_Uniform
	ParticlesPerSec=(Base=5)
	Speed=(Base=10,Rand=20)
	AngularSpreadWidth=(Base=180)
	AngularSpreadHeight=(Base=90)
	Lifetime=(Base=0.3,Rand=0.3)
	LifeSpan=4
}
