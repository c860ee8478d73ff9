class Meter extends Actor;

var int Ticks;
var float Seconds;

event Tick(float DeltaTime)
{
	Ticks++;
	Seconds += DeltaTime;
}
