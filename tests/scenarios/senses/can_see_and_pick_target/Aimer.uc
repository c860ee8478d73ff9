class Aimer extends Puppet;

function string Pick(vector Way)
{
	local float Aim, Distance;

	Aim = 0.9;
	return NameOf(PickTarget(Aim, Distance, Way, Location));
}
