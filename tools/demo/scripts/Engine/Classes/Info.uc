// An actor that holds facts or rules, and has no body.
class Info extends Actor
	abstract
	native;

defaultproperties
{
	bHidden=True
}
