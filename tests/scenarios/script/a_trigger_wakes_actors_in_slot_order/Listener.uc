class Listener extends Probe;

event Trigger(Actor Other, Pawn EventInstigator) { GotoState('Woken'); }

state Woken
{
Begin:
	Say("wakes");
}
