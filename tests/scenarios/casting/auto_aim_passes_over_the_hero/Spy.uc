class Spy extends Pupil;

function bool IsMe(Actor Other)
{
	return Other == self;
}

function Compare()
{
	local Actor Other;
	local int Seen;

	foreach VisibleActors(class'Pupil', Other, 512)
		Seen += int(Other == self);
	Log(Seen @ IsMe(self) @ Reticle.Owner == self @ Spy(Reticle.Caster).IsMe(self));
}
