class Sprinkler extends ParticleFX;

function bool Steer()
{
	local ParticleParams Drop;

	Drop.Position = vect(300, 0, 50);
	Drop.Velocity = vect(64, 0, 0);
	Drop.Lifetime = 4;
	Drop.Alpha = 0.5;
	Drop.Color.B = 255;
	Drop.Width = 3;
	Drop.Length = 7;
	Drop.SpinRate = 16;
	return AddParticle(1, Location) && SetParticleParams(1, Drop);
}

defaultproperties
{
	bEmit=False
	Lifetime=(Base=0)
	Textures(0)=Texture'Rig.Dot'
}
