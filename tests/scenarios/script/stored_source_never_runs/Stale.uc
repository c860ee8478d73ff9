class Stale extends Pupil;

function DebugAim()
{
	Log("compiled");
	//stale: Log("only in the text");
	//stale: PlaySound(Sound'Noises.Gong', SLOT_Talk);
}
