class Tester extends Hero;

state Contrary
{
	event PlayerTick(float DeltaTime) { DesiredRotation.Yaw = 0; }
Point:
	MoveTo(vect(0, 10, 44.5));
	Say("resumes");
	stop;
Toward:
	MoveToward(Mark);
	Say("resumes");
}
