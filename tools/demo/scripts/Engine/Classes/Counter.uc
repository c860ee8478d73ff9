// Triggers its Event once it has been triggered NumToCount times.
class Counter extends Triggers;

var() byte NumToCount;
var() bool bShowMessage;
var() localized string CountMessage, CompleteMessage; // %i stands for the number left.

event Trigger(Actor Other, Pawn EventInstigator)
{
	if (NumToCount == 0)
		return;
	NumToCount--;
	if (bShowMessage && EventInstigator != None)
		EventInstigator.ClientMessage(Progress());
	if (NumToCount == 0)
		TriggerEvent(Event, Other, EventInstigator);
}

function string Progress()
{
	local int At;

	if (NumToCount == 0)
		return CompleteMessage;
	At = InStr(CountMessage, "%i");
	if (At < 0)
		return CountMessage;
	return Left(CountMessage, At) $ NumToCount $ Mid(CountMessage, At + 2);
}

defaultproperties
{
	bCollideActors=False
	NumToCount=2
	CountMessage="%i left."
	CompleteMessage="That was the last."
}
