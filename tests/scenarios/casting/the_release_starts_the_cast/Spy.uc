class Spy extends Pupil;

state Aiming
{
	function Cast()
	{
		Log("Cast at" @ AnimFrame);
		Super.Cast();
	}
}
