// The great wisp that put the beacon out. Each push makes it shrink, and howl so that no spell can be cast.
class Gloom extends Wisp;

const HowlTime = 1.0;

function SetPrey(Pupil NewPrey)
{
	if (Prey != None && Prey != NewPrey)
	{
		Prey.Boss = None;
		Prey.bCastingBarred = false;
	}
	Super.SetPrey(NewPrey);
	if (Prey != None)
	{
		Prey.Boss = self;
		Prey.bCastingBarred = Rest > StingRest - HowlTime;
	}
}

function Recoil()
{
	DrawScale -= 0.5;
	SetCollisionSize(16 * DrawScale, 20 * DrawScale);
}

defaultproperties
{
	Territory=620
	Speed=90
	Pushes=3
	DrawScale=2.5
	CollisionRadius=40
	CollisionHeight=50
	SoundPitch=40
	SoundRadius=40
	LightRadius=6
}
