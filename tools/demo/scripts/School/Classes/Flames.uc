// A fire, which leans in the wind.
class Flames extends Sparks;

event Trigger(Actor Other, Pawn EventInstigator)
{
	bEmit = true;
}

defaultproperties
{
	Textures(0)=Texture'Folk.Smoke'
	ParticlesPerSec=(Base=90)
	SourceWidth=(Base=40)
	SourceHeight=(Base=40)
	Speed=(Base=70,Rand=60)
	Lifetime=(Base=0.7,Rand=0.5)
	SizeWidth=(Base=36,Rand=24)
	SizeLength=(Base=36,Rand=24)
	SizeEndScale=(Base=0.3)
	SizeGrowPeriod=0.1
	ColorStart=(Base=(R=255,G=190,B=70))
	ColorEnd=(Base=(R=255,G=40,B=10))
	Gravity=(Z=120)
	Damping=1
	WindModifier=1
}
