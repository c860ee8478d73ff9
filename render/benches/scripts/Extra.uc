// Runs on the spot, out of step with its neighbours.
class Extra extends Actor;

event PostBeginPlay()
{
	LoopAnim('run', 0.8 + 0.4 * FRand());
}

defaultproperties
{
	DrawType=DT_Mesh
	Mesh=SkeletalMesh'Folk.Apprentice'
}
