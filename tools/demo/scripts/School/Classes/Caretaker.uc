// Walks from one patrol point to the next, over the level's paths.
class Caretaker extends Character;

var() PatrolPoint NextStop;
var int Stops; // How many he has reached.
var float QuietUntil;

function bool IsAt(Actor Point)
{
	return VSize2D(Point.Location - Location) < 2 * CollisionRadius;
}

event Touch(Actor Other)
{
	if (class'Spell'.static.Affects(Other, self))
		Say('CaretakerScold');
}

event Bump(Actor Other)
{
	if (Pupil(Other) != None && Level.TimeSeconds > QuietUntil)
		QuietUntil = Level.TimeSeconds + 2 * Say('CaretakerGreet');
}

auto state Patrolling
{
Begin:
	while (NextStop != None)
	{
		MoveTarget = FindPathToward(NextStop);
		if (MoveTarget != None)
		{
			LoopAnim('walk', 1.0, 0.2);
			MoveToward(MoveTarget);
		}
		if (IsAt(NextStop))
		{
			Stops++;
			NextStop = NextStop.NextPatrolPoint;
			MoveTarget = None;
		}
		if (MoveTarget == None)
		{
			LoopAnim('idle', 1.0, 0.2);
			Sleep(1.0);
		}
	}
}

defaultproperties
{
	eVulnerableToSpell=1
	bGestureOnTargeting=False
	Mesh=SkeletalMesh'Folk.Caretaker'
	CollisionHeight=46
	GroundSpeed=110
	RotationRate=(Yaw=40000)
}
