class Bean extends Probe;

var float Left, Nearest;

event Tick(float DeltaTime)
{
	Left -= DeltaTime;
	Nearest = FMin(Nearest, Abs(Left / DeltaTime));
}

defaultproperties
{
	Left=0.25
	Nearest=100
}
