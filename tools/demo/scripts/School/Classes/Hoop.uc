// A mark of the kite's course. Only the next one shines.
class Hoop extends Actor;

var() Hoop Next;

function Light()
{
	local Twinkle Sparkle;

	ScaleGlow = 2;
	LightType = LT_Steady;
	Sparkle = Spawn(class'Twinkle', self);
	Sparkle.ParticlesPerSec.Base = 160;
	Sparkle.SizeWidth.Base = 32;
	Sparkle.SizeLength.Base = 32;
	SetCollision(true, false, false);
}

event Touch(Actor Other)
{
	if (Pupil(Other) != None && Pupil(Other).Kite != None)
		Pupil(Other).Kite.Pass(self);
}

defaultproperties
{
	DrawType=DT_Mesh
	Mesh=LodMesh'Props.HoopMesh'
	ScaleGlow=0.6
	AmbientGlow=60
	CollisionRadius=100
	CollisionHeight=80
	LightHue=26
	LightSaturation=60
	LightBrightness=255
	LightRadius=16
}
