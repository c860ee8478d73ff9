class Seeker extends Puppet;

auto state Seeking
{
Seek:
	while (!actorReachable(Target))
	{
		MoveTarget = FindPathToward(Target);
		Say("heads for" @ MoveTarget.Name);
		MoveToward(MoveTarget);
	}
	MoveToward(Target);
	Say("arrives");
}
