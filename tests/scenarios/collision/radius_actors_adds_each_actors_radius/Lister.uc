class Lister extends Hero;

function string List(float Radius)
{
	local Probe Other;
	local string Names;

	foreach RadiusActors(class'Probe', Other, Radius)
		Names = Names @ Other.Name;
	return Names;
}
