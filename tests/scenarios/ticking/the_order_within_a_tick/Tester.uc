class Tester extends Hero;

// Makes every stage due on the next tick.
function Prime()
{
	Reports = "AnimEnd+PlayerInput+PlayerTick+Tick+Timer+EndedRotation";
	AnimSequence = 'Wave';
	AnimRate = 64;
	AnimLast = 0.5;
	SetTimer(0.01, false);
	DesiredRotation.Yaw = 1000;
}

auto state Waiting
{
Begin:
	Sleep(0.01);
	Say("resumes");
}
