class Judge extends Actor;

// The first samples of the template, which lie a sixteenth apart, and one more point unless it is zero.
function float Score(int Samples, optional vector Stray)
{
	local array<vector> Drawn;
	local int Index;

	for (Index = 0; Index < Samples; Index++)
		Drawn[Index] = Vec(Index / 16.0, 0, 0);
	if (Stray != vect(0, 0, 0))
		Drawn[Samples] = Stray;
	return Gesture'Rig.Line'.CompareGesture(Drawn, 0.11);
}

function float Distance(vector Point)
{
	return Gesture'Rig.Line'.CompareGesturePoint(Point, 0.11);
}
