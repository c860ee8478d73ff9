// A thing that turns in the air until the pupil walks into it.
class Find extends Actor
	abstract;

var() Sound FoundSound;

event PostBeginPlay()
{
	Spawn(class'Twinkle', self);
}

function Found(Pupil Finder);

event Touch(Actor Other)
{
	if (Pupil(Other) == None || Pupil(Other).Health <= 0)
		return;
	Other.PlaySound(FoundSound, SLOT_None);
	TriggerEvent(Event, self, Pupil(Other));
	// It goes first, so that no game saved now holds it.
	Destroy();
	Found(Pupil(Other));
}

defaultproperties
{
	DrawType=DT_Mesh
	AmbientGlow=60
	Physics=PHYS_Rotating
	bFixedRotationDir=True
	RotationRate=(Yaw=16000)
	bCollideActors=True
	CollisionRadius=24
	CollisionHeight=24
}
