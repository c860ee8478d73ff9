class Doll extends Probe;

state Waving
{
Begin:
	PlayAnim('swing', 1.0, 0.0, , 'Arm');
	FinishAnim('Arm');
	Say("runs on" @ IsAnimating('Arm') @ IsAnimating() @ IsAnimating('Leg'));
}
