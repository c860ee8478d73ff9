// The player. A CutScene can take him over and lead him from mark to mark.
class Pupil extends PlayerPawn;

// A stride goes up and down by this much, which takes it over slopes and low steps.
const Hop = 15.0;

var CutScene Scene; // The one that has captured him.
var Actor Mark;
var float TimeLeft;
var bool bArrived;
var int Timeouts; // How often he had to be put on a mark that he could not reach.

function Capture(CutScene Captor)
{
	Scene = Captor;
	bBehindView = true;
	bIsWalking = false;
	GotoState('CutIdle');
}

function Release()
{
	Scene = None;
	bBehindView = false;
	ViewRotation = Rotation;
	DesiredRotation = Rotation;
	StartWalk();
}

// It is level, whatever the mark's height.
function vector WayToMark()
{
	return (Mark.Location - Location) * vect(1, 1, 0);
}

function FaceMark()
{
	DesiredRotation = rotator(WayToMark());
	SetRotation(DesiredRotation);
}

function Finish()
{
	Scene.Cue();
	GotoState('CutIdle');
}

state PlayerWalking
{
	event PlayerTick(float DeltaTime)
	{
		Super.PlayerTick(DeltaTime);
		if (Physics == PHYS_Falling)
			LoopAnim('fall', 1.0, 0.2);
		else if (VSize(Velocity) > GroundSpeed / 2)
			LoopAnim('run', 1.0, 0.2);
		else if (VSize(Velocity) > 0)
			LoopAnim('walk', 1.0, 0.2);
		else
			LoopAnim('idle', 1.0, 0.2);
	}
}

// Selecting Rotating is what stops a runner, and the drop brings a jumper down.
state CutIdle
{
Begin:
	SetPhysics(PHYS_Rotating);
	MoveSmooth(vect(0, 0, -100));
	LoopAnim('idle', 1.0, 0.2);
	MoveTo(Location);
}

state CutTurning
{
Begin:
	SetPhysics(PHYS_Rotating);
	TurnTo(Location + WayToMark());
	Finish();
}

// Script moves him, and physics only turns him and keeps him on the floor.
state CutMoving
{
	event BeginState()
	{
		SetPhysics(PHYS_Walking);
		LoopAnim('run', 1.0, 0.2);
		TimeLeft = VSize(WayToMark()) / GroundSpeed + 1.0;
		bArrived = false;
	}

	event PlayerTick(float DeltaTime)
	{
		local vector Way;

		if (bArrived)
			return;
		Way = WayToMark();
		DesiredRotation = rotator(Way);
		MoveSmooth(Vec(0, 0, Hop));
		MoveSmooth(Normal(Way) * FMin(VSize(Way), GroundSpeed * DeltaTime));
		MoveSmooth(Vec(0, 0, -Hop));
		TimeLeft -= DeltaTime;
		bArrived = VSize(WayToMark()) < 0.1;
		if (!bArrived && TimeLeft <= 0)
			GiveUp();
	}

	function GiveUp()
	{
		Log(Name @ "timed out on the way to" @ Mark.Name);
		Timeouts++;
		SetLocation(Mark.Location);
		MoveSmooth(vect(0, 0, -100));
		bArrived = true;
	}

Begin:
	do
		Sleep(0.0);
	until (bArrived);
	Finish();
}

defaultproperties
{
	DrawType=DT_Mesh
	Mesh=SkeletalMesh'Folk.Apprentice'
}
