// A spell's gesture, drawn in the air.
class GestureFX extends Sparks;

function Show(class<Spell> Shown)
{
	Pattern = Shown.default.Pattern;
	Dye(Shown.default.Tint);
}

defaultproperties
{
	Textures(0)=Texture'Folk.Glow'
	Period=(Rand=1)
	ParticlesPerSec=(Base=600)
	Lifetime=(Base=0.3)
	bSystemRelative=True
}
