class Tester extends Hero;

function Try(EPhysics Mode)
{
	SetPhysics(PHYS_Projectile);
	Velocity = vect(1, 2, 3);
	Acceleration = vect(4, 5, 6);
	SetPhysics(Mode);
	Log(Velocity @ Acceleration);
}
