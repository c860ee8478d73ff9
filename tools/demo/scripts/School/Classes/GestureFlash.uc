// A gesture that shows for a moment.
class GestureFlash extends GestureFX;

defaultproperties
{
	ParticlesMax=200
}
