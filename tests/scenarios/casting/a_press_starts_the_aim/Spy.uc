class Spy extends Pupil;

state PlayerWalking
{
	exec function AltFire(optional float F)
	{
		Log("AltFire with" @ bAltFire);
		Super.AltFire(F);
	}
}

// BeginState calls this before it makes any sound.
function DebugAim()
{
	Log("occupied" @ ModifySound(SOUND_Pitch, 1, None, SLOT_Misc) @ ModifySound(SOUND_Pitch, 1, None, SLOT_Interact));
}
