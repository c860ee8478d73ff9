class Point extends InterpolationPoint;

event InterpolateEnd(InterpolationManager Other, bool bForward)
{
	Log(Name @ bForward @ Other.Owner.Location);
	Super.InterpolateEnd(Other, bForward);
}

defaultproperties
{
	DesiredSpeed=350
	PathDist=700
}
