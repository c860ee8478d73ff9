// The player behind the title menu, who circles the map's origin.
class Onlooker extends PlayerPawn;

// The view looks this far past the middle, which leaves room for the menu.
const Askance = -4200;

auto state Watching
{
	ignores Jump, Fire, AltFire;

	event PlayerTick(float DeltaTime)
	{
		local rotator Turn;

		Turn.Yaw = 360 * DeltaTime;
		SetLocation(Location >> Turn);
		ViewRotation.Yaw = rotator(-Location).Yaw + Askance;
	}
}

defaultproperties
{
	bCollideWorld=False
	FadeRate=1
}
