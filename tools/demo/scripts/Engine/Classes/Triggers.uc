// An unseen actor that passes events on.
class Triggers extends Actor
	abstract
	native;

defaultproperties
{
	bHidden=True
	bCollideActors=True
}
