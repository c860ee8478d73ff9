class Child extends Probe;

auto state Living
{
	event BeginState() { Say("BeginState"); }
	event EndState() { Say("EndState" @ bDeleteMe); }
}

defaultproperties
{
	bCollideActors=True
	Reports="Spawned+PreBeginPlay+BeginPlay+PostBeginPlay+Tick+BaseChange+Destroyed"
}
