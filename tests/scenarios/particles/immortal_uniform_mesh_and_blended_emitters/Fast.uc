class Fast extends Slow;

defaultproperties
{
	Speed=(Base=100)
	SizeWidth=(Base=10)
	ColorStart=(Base=(R=255,G=0,B=255))
	ParticlesPerSec=(Base=192)
}
