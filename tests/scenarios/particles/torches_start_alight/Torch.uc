class Torch extends ParticleFX;

defaultproperties
{
	Textures(0)=Texture'Rig.Dot'
	Lifetime=(Base=2)
	ParticlesPerSec=(Base=10)
}
