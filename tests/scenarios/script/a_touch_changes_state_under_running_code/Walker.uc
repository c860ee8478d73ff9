class Walker extends Probe;

auto state Going
{
	event Touch(Actor Other) { GotoState('Caught'); }
Begin:
	Move(vect(100, 0, 0));
	Say("goes on in the old state");
}

state Caught
{
Begin:
	Say("is caught at" @ Location.X);
}
