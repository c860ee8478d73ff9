// Counts the beats of its own timer, while its LifeSpan runs down.
class Metronome extends Info;

var() float Period;
var int Beats;

event PostBeginPlay()
{
	SetTimer(Period, true);
}

event Timer()
{
	Beats++;
}

defaultproperties
{
	Period=5
}
