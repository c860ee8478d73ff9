// Sparks that fly out, fall and bounce.
class Burst extends Sparks;

defaultproperties
{
	ParticlesMax=40
	ParticlesPerSec=(Base=600)
	Speed=(Base=80,Rand=140)
	AngularSpreadWidth=(Base=180)
	AngularSpreadHeight=(Base=90)
	Lifetime=(Base=0.5,Rand=0.4)
	SizeWidth=(Base=8,Rand=8)
	SizeLength=(Base=8,Rand=8)
	GravityModifier=0.6
	Damping=2
	Elasticity=0.5
}
