// Logs each event that a column can raise. All of them fall due in the same tick.
class Chime extends Actor;

var int Number;

event PostBeginPlay()
{
	local Chime Other;

	foreach AllActors(class'Chime', Other)
		Number++;
	// Later chimes get earlier systems, so an order by system would be the reverse of the order by slot.
	switch (Number)
	{
	case 1:
		SetRotation(rot(0, 0, 0));
		DesiredRotation = rot(0, 1000, 0);
		RotationRate = rot(0, 6400, 0);
		bRotateToDesired = true;
		SetPhysics(PHYS_Rotating);
		break;
	case 2:
		LifeSpan = 10.0 / 64;
		break;
	default:
		SetTimer(10.0 / 64, false);
	}
}

event EndedRotation()
{
	Log(Number @ "turned");
}

event Expired()
{
	Log(Number @ "expired");
}

event Timer()
{
	Log(Number @ "rang");
}
