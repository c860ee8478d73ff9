// Shows a hint when the pupil first comes by, or when it is triggered.
class HintTrigger extends Triggers;

var() name Key; // In the Words files.

// One who starts the level here may stand still, and so never touch it.
event PostBeginPlay()
{
	if (bCollideActors)
		SetTimer(1.0, false);
}

event Timer()
{
	local Pupil Near;

	foreach RadiusActors(class'Pupil', Near, CollisionRadius + 32)
		Trigger(Near, Near);
}

event Touch(Actor Other)
{
	Trigger(Other, Pawn(Other));
}

event Trigger(Actor Other, Pawn EventInstigator)
{
	if (Pupil(EventInstigator) == None)
		return;
	Pupil(EventInstigator).Hud().Hint(Key);
	Destroy();
}

defaultproperties
{
	CollisionRadius=80
	CollisionHeight=60
}
