class Spy extends Pupil;

function ListRay()
{
	local Actor Other;
	local vector Point, Facing;

	foreach TraceActors(class'Actor', Other, Point, Facing, Location + vect(512, 0, 0), Location)
		Log(Other.Name @ Point.X);
}
