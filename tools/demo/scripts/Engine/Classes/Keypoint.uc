// An unseen mark in the level.
class Keypoint extends Actor
	abstract
	native;

defaultproperties
{
	bStatic=True
	bHidden=True
	CollisionRadius=10
	CollisionHeight=10
}
