// Where a player enters the level.
class PlayerStart extends NavigationPoint
	native;

var() bool bEnabled, bSinglePlayerStart;

event Trigger(Actor Other, Pawn EventInstigator)
{
	bEnabled = !bEnabled;
}

defaultproperties
{
	bEnabled=True
	bSinglePlayerStart=True
	bDirectional=True
	CollisionRadius=18
	CollisionHeight=40
}
