class Statue extends Probe;

function float Copy() { return Spawn(Class).CollisionHeight; }

defaultproperties
{
	CollideType=CT_Shape
	Mesh=SkeletalMesh'Rig.Stick'
	DrawScale=2
}
