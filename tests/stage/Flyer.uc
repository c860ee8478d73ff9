// Follows paths, and keeps its least and greatest speed on them.
class Flyer extends Probe;

var float Slowest, Fastest;

event Tick(float DeltaTime)
{
	if (!bInterpolating || Velocity == vect(0, 0, 0))
		return;
	Slowest = FMin(Slowest, VSize(Velocity));
	Fastest = FMax(Fastest, VSize(Velocity));
}

event FinishedInterpolation(InterpolationPoint Other)
{
	Say("ends at" @ Location);
	Velocity = vect(0, 0, 0);
}

defaultproperties
{
	Slowest=100000
}
