// The rings that close on the reticle.
class CyanGlow extends RedGlow;

defaultproperties
{
	Textures(0)=Texture'Folk.Ring'
	ParticlesPerSec=(Base=6)
	Lifetime=(Base=0.5)
	SizeWidth=(Base=44)
	SizeLength=(Base=44)
	SizeEndScale=(Base=0.4)
	Speed=(Base=-24)
	ColorStart=(Base=(R=40,G=230,B=255))
	ColorEnd=(Base=(R=40,G=160,B=255))
}
