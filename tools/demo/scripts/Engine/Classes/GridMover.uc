// A block that a projectile pushes one square along the nearest axis. It falls off edges.
class GridMover extends Mover;

var() float MoveIncrement;

// Moves it one square away from Pusher, unless it is moving.
function PushFrom(vector Pusher)
{
	local vector Away;

	if (bInterpolating)
		return;
	Away = Location - Pusher;
	if (Abs(Away.X) > Abs(Away.Y))
		Away = Vec(Away.X, 0, 0);
	else
		Away = Vec(0, Away.Y, 0);
	KeyPos[1] = Location - BasePos + Normal(Away) * MoveIncrement;
	PrevKeyNum = 0;
	KeyNum = 0;
	InterpolateTo(1, MoveTime);
	PlaySound(OpeningSound, SLOT_None);
}

state() BumpMove
{
	event Bump(Actor Other)
	{
		if (Projectile(Other) != None)
			PushFrom(Other.Location);
	}

	function InterpolateEnd(Actor Other)
	{
		FinishedOpening();
	}
}

defaultproperties
{
	InitialState=BumpMove
	MoverEncroachType=ME_StopWhenEncroach
	MoverGlideType=MV_MoveByTime
	MoveIncrement=64
	bCollideWorld=True
}
