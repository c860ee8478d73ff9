class Victim extends Probe;

event Touch(Actor Other)
{
	Probe(Other).Say("is called back by" @ Name);
}
