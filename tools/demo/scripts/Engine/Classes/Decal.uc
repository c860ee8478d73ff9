// A picture laid on a wall or floor.
class Decal extends Actor
	native;

var int MultiDecalLevel;
var float LastRenderedTime;
var const array<int> SurfList;

native function Texture AttachDecal(float TraceDistance, optional vector DecalDir);
native function DetachDecal();

// Sent each frame to the Shadow of an actor in view.
event Update(Actor L);

event Destroyed()
{
	DetachDecal();
}

defaultproperties
{
	MultiDecalLevel=4
	DrawType=DT_None
	Style=STY_Modulated
	bUnlit=True
}
