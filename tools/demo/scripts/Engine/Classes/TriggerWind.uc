// A wind that triggers stop and start.
class TriggerWind extends Wind;

var float OtherSpeed;

state() TriggerToggles
{
	event Trigger(Actor Other, Pawn EventInstigator)
	{
		local float Speed;

		Speed = WindSpeed;
		WindSpeed = OtherSpeed;
		OtherSpeed = Speed;
	}
}
