// An unseen obstacle for everyone.
class BlockAll extends Keypoint;

defaultproperties
{
	bCollideActors=True
	bBlockActors=True
	bBlockPlayers=True
}
