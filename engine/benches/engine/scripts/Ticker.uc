class Ticker extends Actor;

var float Age;

event Tick(float DeltaTime)
{
	Age += DeltaTime;
}
