// What the game's emitters share: small stars that start at a point, spin and fade.
class Sparks extends ParticleFX
	abstract;

function Dye(color Tint)
{
	ColorStart.Base = Tint;
	ColorEnd.Base = Tint;
}

defaultproperties
{
	Textures(0)=Texture'Folk.Spark'
	SourceWidth=(Base=0)
	SourceHeight=(Base=0)
	Speed=(Base=0)
	SpinRate=(Base=-3,Rand=6)
	ColorStart=(Base=(R=255,G=240,B=180))
	ColorEnd=(Base=(R=255,G=170,B=60))
}
