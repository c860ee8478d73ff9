// The reticle's heart.
class RedGlow extends Sparks;

defaultproperties
{
	Textures(0)=Texture'Folk.Glow'
	ParticlesPerSec=(Base=30)
	Lifetime=(Base=0.2)
	SizeWidth=(Base=20)
	SizeLength=(Base=20)
	Speed=(Base=-60)
	bSystemRelative=True
	ColorStart=(Base=(R=255,G=60,B=40))
	ColorEnd=(Base=(R=255,G=20,B=20))
}
