// Takes the pupil, and what he carries, to another map.
class LevelExit extends Triggers;

var() string Map;

event Touch(Actor Other)
{
	if (Pupil(Other) != None && Pupil(Other).SchoolConsole() != None)
		Pupil(Other).SchoolConsole().ChangeLevel(Map, true);
}

defaultproperties
{
	CollisionRadius=64
	CollisionHeight=64
}
