// Stands behind the desk, and turns to greet whoever triggers him.
class Tutor extends Pawn;

event Trigger(Actor Other, Pawn EventInstigator)
{
	Target = EventInstigator;
	GotoState('Greeting');
}

auto state Waiting
{
Begin:
	LoopAnim('idle');
}

state Greeting
{
Begin:
	TurnToward(Target);
	LoopAnim('talk');
	Sleep(6.0);
	GotoState('Waiting');
}

defaultproperties
{
	Physics=PHYS_Walking
	DrawType=DT_Mesh
	Mesh=SkeletalMesh'Folk.Tutor'
	CollisionRadius=16
	CollisionHeight=50
}
