class Primed extends Torch;

defaultproperties
{
	bPrime=True
}
