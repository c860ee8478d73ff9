// The game of every benchmark. Each workload is a function, which the `call` command starts.
class Workloads extends GameInfo;

function int IntegerLoop(int Rounds)
{
	local int i, s, Round;

	for (Round = 0; Round < Rounds; Round++)
	{
		s = 0;
		for (i = 0; i < 5000; i++)
			s = (s * 31 + i) & 65535;
	}
	return s;
}

function int Option(int Calls)
{
	local int i, Found;

	for (i = 0; i < Calls; i++)
		Found = GetIntOption("?Key0=0?Key1=1?Key2=2?Key3=3?Key4=4?Key5=5?Key6=6?Key7=7?Key8=8?Key9=9", "Key9", 0);
	return Found;
}

// Spawns on a grid round the last player start, wherever there is room on the same floor.
function int Populate(class<Actor> Kind, int Count)
{
	local int Ring, X, Y, Placed;
	local vector Start, Spot, Floor, FloorNormal;
	local PlayerStart Entry;

	foreach AllActors(class'PlayerStart', Entry)
		Start = Entry.Location + vect(0, 0, 32);
	for (Ring = 1; Ring < 100; Ring++)
		for (X = -Ring; X <= Ring; X++)
			for (Y = -Ring; Y <= Ring; Y++)
			{
				if (Placed == Count)
					return Placed;
				if (Max(Abs(X), Abs(Y)) < Ring)
					continue;
				Spot = Start + X * vect(96, 0, 0) + Y * vect(0, 96, 0);
				if (Kind.default.bCollideWorld && Trace(Floor, FloorNormal, Spot - vect(0, 0, 128), Spot, false) == None)
					continue;
				if (Spawn(Kind, , , Spot) != None)
					Placed++;
			}
	return Placed;
}

// How many pawns are walking at over half their speed.
function int CountWalkers()
{
	local Walker Walker;
	local int Count;

	foreach AllActors(class'Walker', Walker)
		if (Walker.Physics == PHYS_Walking && VSize(Walker.Velocity) > 100)
			Count++;
	return Count;
}
