// The editor's viewpoint. Maps store a few, and the game leaves them out.
class Camera extends PlayerPawn
	native;

defaultproperties
{
	bHidden=True
	bCollideActors=False
	bCollideWorld=False
	bBlockActors=False
	bBlockPlayers=False
}
