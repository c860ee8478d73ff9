// The line that the pen leaves in a lesson. It stays until the emitter is destroyed.
class Ink extends Sparks;

defaultproperties
{
	Textures(0)=Texture'Folk.Glow'
	Distribution=DIST_Uniform
	ParticlesPerSec=(Base=0.8)
	ParticlesAlive=4000
	Lifetime=(Base=0)
	SizeWidth=(Base=5)
	SizeLength=(Base=5)
	ColorStart=(Base=(R=120,G=220,B=255))
	bEmit=False
}
