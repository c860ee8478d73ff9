class Sleeper extends Actor;

var int Starts, Ticks, Stage;
var transient int Scratch;
var config int Unlocked;

event PostBeginPlay() { Starts++; }
event Tick(float DeltaTime) { Ticks++; }
function Keep(int Value) { Unlocked = Value; SaveConfig(); }

auto state Dozing
{
Begin:
	Stage = 1;
Nap:
	Sleep(3);
	Stage = 2;
}
