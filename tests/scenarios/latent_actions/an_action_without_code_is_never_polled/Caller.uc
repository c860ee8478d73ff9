class Caller extends Probe;

auto state Calling
{
Begin:
	Pawn(Target).TurnToward(self);
	Say("goes on");
}
