// Counts the ticks in which it came before its rival.
class Racer extends Actor;

var() Racer Rival;
var int Ticks, Wins;

event Tick(float DeltaTime)
{
	if (++Ticks > Rival.Ticks)
		Wins++;
}
