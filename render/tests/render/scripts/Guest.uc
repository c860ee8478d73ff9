// A red card that hangs still, with its eyes in its middle.
class Guest extends PlayerPawn;

var int Clicked;

event PlayerCalcView(out Actor ViewActor, out vector CameraLocation, out rotator CameraRotation)
{
	ViewActor = self;
	CameraLocation = Location;
}

event ViewFlash(float DeltaTime)
{
	FlashFog.W = 1;
}

function Kindle()
{
	Spawn(class'Painter',,, vect(-60, 0, 0)).LightType = LT_Steady;
}

defaultproperties
{
	DrawType=DT_Mesh
	Mesh=LodMesh'Art.Card'
	bUnlit=True
	ScaleGlow=2
	CollisionRadius=8
}
