// A point on a curved path. The points of one path share a Tag, and Position orders them.
class InterpolationPoint extends Keypoint
	native;

var() int Position;
var() bool bEndOfPath;
var InterpolationPoint Prev, Next;

// The curve leaves by the first of these offsets and arrives by the second.
var() vector StartControlPoint, EndControlPoint;
var() float PathDist; // The length of the curve from Prev, if the editor has worked it out.
var() float DesiredSpeed; // On leaving Prev. It blends to that of Next on the way here.
var() float Smoothing;
var() bool bFaceMoveDirection, bConstantSpeed, bNewRotationSmoothing;
var() float Pause[8];
var() name ViewTargetTag[8];

// Links it to the next point. The last leads back to the first, unless it ends the path.
event BeginPlay()
{
	local InterpolationPoint Point, First;

	if (Next != None || bEndOfPath)
		return;
	foreach AllActors(class'InterpolationPoint', Point, Tag)
	{
		if (Point.Position > Position && (Next == None || Point.Position < Next.Position))
			Next = Point;
		if (Point.Position < Position && (First == None || Point.Position < First.Position))
			First = Point;
	}
	if (Next == None)
		Next = First;
	if (Next != None)
		Next.Prev = self;
}

// Sent to the manager's Dest at either end of its segment, and again after a pause.
event InterpolateEnd(InterpolationManager Other, bool bForward)
{
	if (!bForward)
	{
		if (Prev == None || Prev.Prev == None)
			Other.FinishedInterpolation(Prev);
		else
			Other.Dest = Prev;
		return;
	}
	if (!Other.bPaused)
		TriggerEvent(Event, Other.Owner, Other.Owner.Instigator);
	Other.bPaused = !Other.bPaused && Pause[0] > 0;
	if (Other.bPaused)
		Other.RemainingPause = Pause[0];
	else if (bEndOfPath || Next == None)
		Other.FinishedInterpolation(self);
	else
		Other.Dest = Next;
}

defaultproperties
{
	bStatic=False
	bDirectional=True
	bConstantSpeed=True
	DesiredSpeed=256
}
