// An hourglass, which saves the game from inside the touch.
class SavePoint extends Find;

var() int Number;

function Found(Pupil Finder)
{
	if (Finder.SchoolConsole() != None)
		Finder.SchoolConsole().Save(Number);
}

defaultproperties
{
	Mesh=LodMesh'Props.HourglassMesh'
	FoundSound=Sound'Noises.Saved'
	CollisionRadius=32
	LightType=LT_Steady
	LightHue=140
	LightSaturation=70
	LightBrightness=190
	LightRadius=6
}
