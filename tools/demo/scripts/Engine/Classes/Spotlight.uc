// A light that shines the way it faces.
class Spotlight extends Light;

defaultproperties
{
	bDirectional=True
	LightEffect=LE_Spotlight
}
