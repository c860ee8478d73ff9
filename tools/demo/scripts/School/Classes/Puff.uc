// Smoke that swells and rises.
class Puff extends Burst;

defaultproperties
{
	Textures(0)=Texture'Folk.Smoke'
	ParticlesMax=10
	Speed=(Base=20,Rand=30)
	AlphaStart=(Base=0.6)
	SizeEndScale=(Base=3)
	GravityModifier=-0.1
	Elasticity=0
}
