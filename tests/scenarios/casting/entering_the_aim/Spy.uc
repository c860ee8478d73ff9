class Spy extends Pupil;

function DebugAim()
{
	Log("hook");
}

event GainedChild(Actor Other)
{
	if (Reticle(Other) != None)
		Log("reticle at" @ Other.Location - Location @ "during" @ AnimSequence @ Wand(Weapon).bCasting);
}
