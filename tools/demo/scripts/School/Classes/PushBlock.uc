// A block of stone that only a push can move.
class PushBlock extends GridMover;

state() BumpMove
{
	event Bump(Actor Other)
	{
		if (class'Spell'.static.Affects(Other, self))
			PushFrom(Other.Location);
	}
}

defaultproperties
{
	eVulnerableToSpell=1
	bProjTarget=True
	MoveIncrement=128
	OpeningSound=Sound'Noises.Grind'
	OpenedSound=Sound'Noises.Clunk'
}
