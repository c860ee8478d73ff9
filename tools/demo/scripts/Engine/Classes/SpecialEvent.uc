// Does one small thing when triggered. InitialState chooses which.
class SpecialEvent extends Triggers;

var() localized string Message;
var() Sound Sound;
var() int Damage;
var() name DamageType;

event Trigger(Actor Other, Pawn EventInstigator)
{
	if (Message != "")
		BroadcastMessage(Message);
	Perform(EventInstigator);
}

function Perform(Pawn Cause);

state() DisplayMessage
{
}

state() PlaySoundEffect
{
	function Perform(Pawn Cause)
	{
		PlaySound(Sound);
	}
}

state() PlayAmbientSoundEffect
{
	function Perform(Pawn Cause)
	{
		AmbientSound = Sound;
	}
}

state() DamageInstigator
{
	function Perform(Pawn Cause)
	{
		if (Cause != None)
			Cause.TakeDamage(Damage, None, Cause.Location, vect(0, 0, 0), DamageType);
	}
}

state() KillInstigator
{
	function Perform(Pawn Cause)
	{
		if (Cause != None)
			Cause.KilledBy(None);
	}
}

defaultproperties
{
	bCollideActors=False
}
