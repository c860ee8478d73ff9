// Stands still, and counts who is near once a second.
class Sentinel extends Info;

var int Company;

auto state Watching
{
	function LookAround()
	{
		local Pawn Other;

		Company = 0;
		foreach VisibleCollidingActors(class'Pawn', Other, 256)
			Company++;
	}

Begin:
	Sleep(FRand());
	while (true)
	{
		LookAround();
		Sleep(1.0);
	}
}
