// Someone who lives in the school, and can speak.
class Character extends Pawn
	abstract;

// If not, the reticle shows his spell's gesture only as it is cast.
var() bool bGestureOnTargeting;

event PostBeginPlay()
{
	Super.PostBeginPlay();
	Shadow = Spawn(class'BlobShadow', self);
}

// Speaks a line of the Words files, with its subtitle. Returns how long that takes.
function float Say(coerce string Key)
{
	local Sound Speech;
	local Pupil Listener;

	Speech = Sound(DynamicLoadObject("Speech." $ Key, class'Sound'));
	PlaySound(Speech, SLOT_Talk, 3.2, , 2000);
	foreach AllActors(class'Pupil', Listener)
		Listener.Hud().Subtitle(Localize("Speech", Key, "Words"), GetSoundDuration(Speech));
	return GetSoundDuration(Speech);
}

defaultproperties
{
	bGestureOnTargeting=True
	Physics=PHYS_Walking
	DrawType=DT_Mesh
	AmbientGlow=24
	CollisionRadius=16
}
