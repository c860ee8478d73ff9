// Animates the part of its owner's skeleton under AnimBone.
class AnimChannel extends Actor
	native;

defaultproperties
{
	bHidden=True
}
