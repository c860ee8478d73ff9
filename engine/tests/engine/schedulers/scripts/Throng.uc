// A game whose level can be filled with actors of any class.
class Throng extends GameInfo;

var int Ticks;

event Tick(float DeltaTime)
{
	Ticks++;
}

// Spawns near the player starts and the paths, wherever there is room. Returns how many it placed.
function int Populate(class<Actor> Kind, int Count, optional bool bGhosts)
{
	local NavigationPoint Spot;
	local Actor Made;
	local int Placed, Round;

	for (Round = 0; Round < 20 * Count; Round++)
		foreach AllActors(class'NavigationPoint', Spot)
		{
			if (Placed == Count)
				return Placed;
			Made = Spawn(Kind, , , Spot.Location + VRand() * vect(300, 300, 20));
			if (Made == None)
				continue;
			Placed++;
			if (bGhosts)
				Made.SetCollision(false, false, false);
		}
	return Placed;
}
