// The player. At 64 ticks a second he runs 4 units and turns 1024 a tick. He does nothing unless told to.
class Hero extends PlayerPawn;

#include Reports.uci

var Director Director;
var Actor Mark;
var float TimeLeft;
var int Strides;
var bool bArrived, bInCutscene;

event PreBeginPlay()
{
	AddPawn();
	Instigator = self;
	DesiredRotation = Rotation;
}

event Possess() { Report('Possess'); }
event PlayerInput(float DeltaTime) { Report('PlayerInput'); }
event PlayerTick(float DeltaTime) { Report('PlayerTick', DeltaTime); }
event DoJump(optional float F) { Report('DoJump', F); Velocity.Z = JumpZ; SetPhysics(PHYS_Falling); }
event UpdateEyeHeight(float DeltaTime);
event FootZoneChange(ZoneInfo NewZone);
event HeadZoneChange(ZoneInfo NewZone);

function rotator HeadingOf(Actor Other)
{
	local vector Place;

	Place = Other.Location;
	Place.Z = Location.Z;
	return rotator(Place - Location);
}

function vector WayToMark()
{
	local vector Way;

	Way = Mark.Location - Location;
	Way.Z = 0;
	return Way;
}

function Cue()
{
	Say("cues");
	Director.bWaiting = false;
	GotoState('Idle');
}

auto state Free
{
}

state Idle
{
Begin:
	SetPhysics(PHYS_Rotating);
	MoveSmooth(vect(0, 0, -100));
	MoveTo(Location);
}

state Turning
{
Begin:
	SetPhysics(PHYS_Rotating);
	TurnTo(Location + WayToMark());
	Cue();
}

state Running
{
	event BeginState()
	{
		SetPhysics(PHYS_Walking);
		TimeLeft = VSize(WayToMark()) / GroundSpeed + 1;
		Strides = 0;
		bArrived = false;
	}

	event PlayerTick(float DeltaTime)
	{
		local vector Way;

		if (bArrived)
			return;
		Strides++;
		Way = WayToMark();
		DesiredRotation = HeadingOf(Mark);
		MoveSmooth(vect(0, 0, 15));
		MoveSmooth(Normal(Way) * FMin(VSize(Way), GroundSpeed * DeltaTime));
		MoveSmooth(vect(0, 0, -15));
		TimeLeft -= DeltaTime;
		bArrived = VSize(WayToMark()) < 0.01;
		if (bArrived)
			Say("reaches" @ Mark.Name @ "in" @ Strides @ "heading" @ DesiredRotation.Yaw);
		else if (TimeLeft <= 0)
		{
			Say("times out, teleported" @ SetLocation(Mark.Location));
			MoveSmooth(vect(0, 0, -100));
			bArrived = true;
		}
	}

Begin:
	do
		Sleep(0.1);
	until (bArrived);
	Cue();
}

defaultproperties
{
	Physics=PHYS_Walking
	CollisionRadius=15
	CollisionHeight=42
	GroundSpeed=256
	AirSpeed=256
	AccelRate=1024
	JumpZ=256
	MaxStepHeight=25
	MinHitWall=1
	RotationRate=(Pitch=0,Yaw=65536,Roll=0)
	bCanJump=True
	bIsPlayer=True
	bStasis=False
}
