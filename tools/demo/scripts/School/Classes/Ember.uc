// Worth a few points, and a heart.
class Ember extends Find;

function Found(Pupil Finder)
{
	Finder.Embers++;
	Finder.Points += 10;
	Finder.Health = Min(Finder.Health + 20, Finder.default.Health);
}

defaultproperties
{
	Mesh=LodMesh'Props.EmberMesh'
	FoundSound=Sound'Noises.Pickup'
	LightType=LT_Steady
	LightHue=22
	LightSaturation=50
	LightBrightness=170
	LightRadius=4
}
