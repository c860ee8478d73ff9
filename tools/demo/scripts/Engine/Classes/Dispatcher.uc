// Once triggered, triggers each of OutEvents in turn, waiting its delay first.
class Dispatcher extends Triggers;

var() name OutEvents[8];
var() float OutDelays[8];
var int Step;

event Trigger(Actor Other, Pawn EventInstigator)
{
	Instigator = EventInstigator;
	GotoState('Dispatch');
}

state Dispatch
{
	ignores Trigger;

Begin:
	for (Step = 0; Step < ArrayCount(OutEvents); Step++)
		if (OutEvents[Step] != '')
		{
			Sleep(OutDelays[Step]);
			TriggerEvent(OutEvents[Step], self, Instigator);
		}
	GotoState('');
}

defaultproperties
{
	bCollideActors=False
}
