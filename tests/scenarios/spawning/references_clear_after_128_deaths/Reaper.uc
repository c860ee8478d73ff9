class Reaper extends Probe;

function Reap(int Count)
{
	while (Count-- > 0)
		Spawn(class'Probe').Destroy();
}
