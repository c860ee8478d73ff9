// A fixed light. Its shadows are baked into the map.
class Light extends Actor
	native;

defaultproperties
{
	bStatic=True
	bNoDelete=True
	bHidden=True
	bMovable=False
	LightType=LT_Steady
	LightBrightness=64
	LightSaturation=255
	LightRadius=64
	LightPeriod=32
	LightCone=128
	VolumeBrightness=64
}
