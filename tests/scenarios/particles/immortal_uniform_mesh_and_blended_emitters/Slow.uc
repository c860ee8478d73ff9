class Slow extends ParticleFX;

defaultproperties
{
	Textures(0)=Texture'Rig.Dot'
	bEmit=False
	Speed=(Base=20)
	SizeWidth=(Base=2)
	ColorStart=(Base=(R=0,G=0,B=255))
	SourceWidth=(Base=0)
	SourceHeight=(Base=0)
	ParticlesPerSec=(Base=64)
}
