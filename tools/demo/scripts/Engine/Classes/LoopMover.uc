// Goes round its keys without end, from when it is triggered.
class LoopMover extends Mover;

state() LoopMove
{
	event Trigger(Actor Other, Pawn EventInstigator)
	{
		if (!bOpening)
			GotoState(, 'Loop');
	}

	function InterpolateEnd(Actor Other);

Loop:
	bOpening = true;
	InterpolateTo((KeyNum + 1) % Max(NumKeys, 1), MoveTime);
	FinishInterpolation();
	goto 'Loop';
}

defaultproperties
{
	InitialState=LoopMove
}
