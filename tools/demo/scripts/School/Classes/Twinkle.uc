// Sparks that drift off its owner's mesh, to draw the eye.
class Twinkle extends Sparks;

event Tick(float DeltaTime)
{
	if (Owner == None)
		Destroy();
}

defaultproperties
{
	Physics=PHYS_Trailer
	Distribution=DIST_OwnerMesh
	ParticlesPerSec=(Base=10)
	Speed=(Base=8,Rand=12)
	Lifetime=(Base=0.8)
	AlphaGrowPeriod=0.2
}
