// The player's legs: running, jumping, climbing, and being led from mark to mark by a CutScene.
class Walker extends PlayerPawn
	abstract;

// A stride goes up and down by this much, which takes it over slopes and low steps.
const Hop = 15.0;
// How far below its top he hangs from a ledge that he has caught in the air.
const HangDepth = 82.0;

var FollowCamera Follower;

var CutScene Scene; // The one that has captured him.
var Actor Mark;
var float TimeLeft;
var bool bArrived;
var int Timeouts; // How often he had to be put on a mark that he could not reach.

var vector LedgeTop; // Where the ledge that he has caught will put him.
var vector ClimbWay, ClimbRest; // The whole of a climb, and what its sequence leaves to script.
var float ClimbShare; // How much of that rest is done.

event PostBeginPlay()
{
	Super.PostBeginPlay();
	Shadow = Spawn(class'BlobShadow', self);
}

// A saved game has its camera already.
event Possess()
{
	Super.Possess();
	if (Follower == None)
	{
		Follower = Spawn(class'FollowCamera', self);
		ViewTarget = Follower;
	}
}

function SchoolHud Hud()
{
	if (myHUD == None)
		myHUD = Spawn(HUDType, self);
	return SchoolHud(myHUD);
}

// Where the camera should look, and whether from close over his shoulder.
function rotator CameraHeading(out byte bClose)
{
	bClose = byte(Scene != None);
	if (Scene != None)
		return Rotation;
	return ViewRotation;
}

function Capture(CutScene Captor)
{
	Scene = Captor;
	Hud().bCutSceneMode = true;
	Hud().HintTime = 0;
	bIsWalking = false;
	GotoState('CutIdle');
}

function Release()
{
	Scene = None;
	Hud().bCutSceneMode = false;
	ViewTarget = Follower;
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

// The sequences call this as each foot comes down.
function Step()
{
	PlaySound(Sound'Noises.Step', SLOT_None, 0.7, , , RandRange(0.85, 1.15));
}

function AnimateLegs()
{
	if ((AnimSequence == 'jump' || AnimSequence == 'land') && !bAnimFinished)
		return;
	if (Physics == PHYS_Falling)
		LoopAnim('fall', 1.0, 0.2);
	else if (VSize(Velocity) > GroundSpeed / 2)
		LoopAnim('run', 1.0, 0.2);
	else if (VSize(Velocity) > 0)
		LoopAnim('walk', 1.0, 0.2);
	else
		LoopAnim('idle', 1.0, 0.2);
}

state PlayerWalking
{
	event PlayerTick(float DeltaTime)
	{
		Super.PlayerTick(DeltaTime);
		AnimateLegs();
	}

	event DoJump(optional float F)
	{
		if (Physics != PHYS_Walking)
			return;
		Global.DoJump(F);
		PlayAnim('jump', 1.0, 0.1);
		PlaySound(Sound'Noises.Jump');
	}

	event Landed(vector HitNormal)
	{
		if (Velocity.Z > -150)
			return;
		PlayAnim('land', 1.5, 0.1);
		PlaySound(Sound'Noises.Land');
	}

	event Mount(vector Delta)
	{
		LedgeTop = Location + Delta;
		if (Physics == PHYS_Falling)
			GotoState('Catching');
		else
			ClimbToLedge();
	}
}

function ClimbToLedge()
{
	ClimbWay = LedgeTop - Location;
	GotoState('Climbing');
}

// He has met a ledge in the air, and falls on along its wall until his arms are stretched.
state Catching
{
	event BeginState()
	{
		Acceleration = vect(0, 0, 0);
		LoopAnim('fall', 1.0, 0.2);
	}

	event PlayerTick(float DeltaTime)
	{
		if (LedgeTop.Z - Location.Z >= HangDepth)
			ClimbToLedge();
		else if (Physics != PHYS_Falling)
			StartWalk();
	}

	event Landed(vector HitNormal)
	{
		if (LedgeTop.Z - Location.Z > MaxStepHeight)
			ClimbToLedge();
	}
}

state PlayerSwimming
{
	event BeginState()
	{
		Super.BeginState();
		LoopAnim('fall', 0.6, 0.3);
	}
}

// The sequence's root carries him up 32, 64 or 96, and script makes up the difference while he hauls.
state Climbing
{
	event BeginState()
	{
		SetPhysics(PHYS_Rotating);
		ClimbRest = vect(0, 0, 0);
		ClimbShare = 0;
	}

	event PlayerTick(float DeltaTime)
	{
		local float Share;

		if (!bAnimMove)
			return;
		Share = FClamp((AnimFrame - 0.3) / 0.3, 0, 1);
		Move(ClimbRest * (Share - ClimbShare));
		ClimbShare = Share;
	}

	function PlayClimb()
	{
		local int Height;

		Height = 32 * Clamp((ClimbWay.Z + 16) / 32, 1, 3);
		ClimbRest.Z = ClimbWay.Z - Height;
		if (Height == 32)
			PlayAnim('climb32', 1.0, 0.1, , 'Move');
		else if (Height == 64)
			PlayAnim('climb64', 1.0, 0.1, , 'Move');
		else
			PlayAnim('climb96', 1.0, 0.1, , 'Move');
	}

Begin:
	TurnTo(Location + ClimbWay * vect(1, 1, 0));
	PlayClimb();
	FinishAnim();
	// The root moves him after state code, so the last of the climb needs one more tick.
	Sleep(0.0);
	LoopAnim('idle', 1.0, 0.1);
	StartWalk();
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
	HUDType=class'SchoolHud'
	MaxMountHeight=96.5
	AmbientGlow=24
}
