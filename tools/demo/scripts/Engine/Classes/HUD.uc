// Draws over the world for the player pawn that owns it.
class HUD extends Actor
	abstract
	config(User)
	native;

event PreRender(Canvas Canvas);
event PostRender(Canvas Canvas);

// The console passes on each message for the player.
function Message(PlayerReplicationInfo Sender, coerce string Text, name Type);

defaultproperties
{
	bHidden=True
}
