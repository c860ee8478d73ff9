// Stands still, and loops one animation.
class Puppet extends Decoration;

var() float Pace;

event PostBeginPlay()
{
	LoopAnim('idle', Pace);
}

defaultproperties
{
	Pace=1
	bStatic=False
	bStasis=False
	Mesh=SkeletalMesh'Folk.Apprentice'
	CollisionHeight=42
}
