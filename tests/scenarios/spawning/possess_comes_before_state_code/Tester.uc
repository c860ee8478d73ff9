class Tester extends Hero;

var bool bPossessed;

event Possess()
{
	bPossessed = true;
	Log("Possess");
}

auto state Starting
{
	event BeginState() { Log("BeginState"); }
Begin:
	Log("code sees" @ bPossessed);
}
