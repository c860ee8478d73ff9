// Only the real `Engine` has this function.
class Bobber extends Workloads;

function int Bob(int Calls)
{
	local int i;
	local PlayerPawn Player;

	foreach AllActors(class'PlayerPawn', Player)
		for (i = 0; i < Calls; i++)
			Player.CheckBob(1.0 / 60.0, 200, vect(0, 1, 0));
	return i;
}
