// Stands behind the desk, greets whoever triggers him, and then makes room at the slate for his Event.
class Tutor extends Character;

var() Actor Aside;

event Trigger(Actor Other, Pawn EventInstigator)
{
	Target = EventInstigator;
	GotoState('Greeting');
}

function float Say(coerce string Key)
{
	SetTimer(Super.Say(Key), false);
	LoopAnim('talk');
	return TimerRate;
}

event Timer()
{
	if (AnimSequence == 'talk')
		LoopAnim('idle');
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
	Sleep(Say('TutorWelcome'));
	if (Aside != None)
	{
		LoopAnim('walk', 1.0, 0.2);
		MoveToward(Aside);
		LoopAnim('idle', 1.0, 0.2);
		TurnToward(Target);
	}
	TriggerEvent(Event, self, Pawn(Target));
	GotoState('Waiting');
}

defaultproperties
{
	Mesh=SkeletalMesh'Folk.Tutor'
	CollisionHeight=50
	GroundSpeed=110
}
