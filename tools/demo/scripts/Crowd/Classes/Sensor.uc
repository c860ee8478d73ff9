// Sleeps until someone walks into it.
class Sensor extends Triggers;

var int Visits;

event Touch(Actor Other)
{
	Visits++;
}

defaultproperties
{
	CollisionRadius=24
}
