class Climber extends Hero;

state Climbing
{
Begin:
	PlayAnim('climb', 1.0, 0.0, , 'Move');
	Sleep(0.0);
	Say("is at" @ Location.Z @ "in frame" @ AnimFrame);
	FinishAnim();
	Say("has finished");
}
