// The beacon's bowl, which triggers its Event when the pupil brings it fire.
class Brazier extends Actor;

event Bump(Actor Other)
{
	if (Pupil(Other) == None || Pupil(Other).Burden == None)
		return;
	Pupil(Other).Burden.Destroy();
	Pupil(Other).Burden = None;
	Pupil(Other).Points += 100;
	PlaySound(Sound'Noises.Kindle', SLOT_None, 2.0);
	AmbientSound = Sound'Noises.Blaze';
	LightType = LT_Steady;
	TriggerEvent(Event, self, Pupil(Other));
}

defaultproperties
{
	DrawType=DT_Mesh
	Mesh=LodMesh'Props.BrazierMesh'
	AmbientGlow=30
	bCollideActors=True
	bBlockActors=True
	bBlockPlayers=True
	CollisionRadius=40
	CollisionHeight=30
	LightEffect=LE_NonIncidence
	LightHue=22
	LightSaturation=80
	LightBrightness=60
	LightRadius=12
}
