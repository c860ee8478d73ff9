class Surveyor extends Probe;

function Shoot(vector From, vector To)
{
	local vector At, Facing;

	Log(NameOf(Trace(At, Facing, To, From, true)) @ At @ Facing);
}

function Measure(Actor Other)
{
	local BoundingBox Box;

	Box = Other.GetWorldCollisionBox();
	Log(Box.Min @ Box.Max);
}
