// An unseen obstacle for players alone.
class BlockPlayer extends Keypoint;

defaultproperties
{
	bCollideActors=True
	bBlockPlayers=True
}
