// Each time that it is triggered, triggers the next of OutEvents.
class RoundRobin extends Triggers;

var() name OutEvents[16];
var() bool bLoop;
var int Turn;

event Trigger(Actor Other, Pawn EventInstigator)
{
	if (Turn == ArrayCount(OutEvents) || OutEvents[Turn] == '')
	{
		if (!bLoop)
			return;
		Turn = 0;
	}
	TriggerEvent(OutEvents[Turn++], self, EventInstigator);
}

defaultproperties
{
	bCollideActors=False
}
