class Watcher extends Hero;

function string Look(Actor Other)
{
	local Actor Seen;
	local bool bListed;

	foreach VisibleActors(class'Actor', Seen)
		bListed = bListed || Seen == Other;
	return FastTrace(Other.Location) @ CanSee(Other) @ LineOfSightTo(Other) @ bListed;
}
