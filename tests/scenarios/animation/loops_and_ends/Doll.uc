class Doll extends Probe;

state Finishing
{
Begin:
	FinishAnim();
	Say("has finished");
}
