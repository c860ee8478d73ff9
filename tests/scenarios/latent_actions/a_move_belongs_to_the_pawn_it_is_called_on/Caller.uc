class Caller extends Probe;

var() Hero Star;

auto state Calling
{
Begin:
	Star.MoveToward(Target);
	Say("runs on, heading" @ Star.DesiredRotation.Yaw);
	stop;
Point:
	Star.MoveTo(vect(-1000, 0, 44.5));
}
