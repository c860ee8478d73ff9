// Script flies the cat on an arc, which ends at the first thing that it strikes.
class Cat extends Puppet;

var vector Arc;

function Leap()
{
	Arc = vect(400, 0, 515);
	SetPhysics(PHYS_None);
	GotoState('Leaping');
}

state Leaping
{
	event Tick(float DeltaTime)
	{
		Arc.Z -= 250 * DeltaTime;
		MoveSmooth(Arc * DeltaTime);
		Arc.Z -= 250 * DeltaTime;
	}

	event HitWall(vector HitNormal, Actor Wall)
	{
		SetPhysics(PHYS_Falling);
		GotoState('Resting');
	}
}

state Resting
{
}

defaultproperties
{
	CollisionRadius=10
	CollisionHeight=10
}
