// Keeps a hundred particles in the air.
class Fountain extends ParticleFX;

defaultproperties
{
	ParticlesPerSec=(Base=110)
	ParticlesAlive=100
	Textures(0)=Texture'Folk.Spark'
}
