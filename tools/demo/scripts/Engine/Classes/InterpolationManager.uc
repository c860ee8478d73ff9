// Carries its Owner along a path, on the segment from Dest.Prev to Dest.
class InterpolationManager extends Actor
	native;

var InterpolationPoint Dest;
// These hide Actor's fields of the same names. A negative rate runs backward.
var float PhysAlpha, PhysRate;
var float RemainingPause;
var bool bInstantMove, bPaused;

function Start(InterpolationPoint First)
{
	Dest = First.Next;
	PhysAlpha = 0;
	Owner.SetPhysics(PHYS_None);
	Owner.bInterpolating = true;
}

event UpdateCamera(float Pct);

event FinishedInterpolation(InterpolationPoint Other)
{
	if (Owner != None)
	{
		Owner.bInterpolating = false;
		Owner.FinishedInterpolation(Other);
	}
	Destroy();
}

defaultproperties
{
	bHidden=True
	Physics=PHYS_Interpolating
	PhysRate=1
}
