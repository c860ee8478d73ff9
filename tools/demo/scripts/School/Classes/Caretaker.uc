// Walks from one patrol point to the next, over the level's paths.
class Caretaker extends Pawn;

var() PatrolPoint NextStop;
var int Stops; // How many he has reached.

function bool IsAt(Actor Point)
{
	return VSize2D(Point.Location - Location) < 2 * CollisionRadius;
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
	Physics=PHYS_Walking
	DrawType=DT_Mesh
	Mesh=SkeletalMesh'Folk.Caretaker'
	CollisionRadius=16
	CollisionHeight=46
	GroundSpeed=110
	RotationRate=(Yaw=40000)
}
