// A pawn that a person steers, seen through its own eyes.
class PlayerPawn extends Pawn
	config(User)
	native;

// A held key gives its axis twenty times the `Speed=` of its binding, and the mouse gives a rate too.
// These turn the two into rotator units a second.
const KeyTurnRate = 8.0;
const MouseTurnRate = 5.0;
const PitchLimit = 16000;

var const Player Player;
var Actor ViewTarget; // The camera, if it is not the pawn itself.
var HUD myHUD;
var class<HUD> HUDType;
var() bool bAutoJump;
var bool bPressedJump, bShowMenu, bSinglePlayer, bAdmin;

var globalconfig float MouseSensitivity, DesiredFOV, DefaultFOV;
var globalconfig bool bInvertMouse;
var globalconfig EObjectDetail ObjectDetail;
var float SmoothMouseX, SmoothMouseY;
var float SpareYaw, SparePitch; // Fractions of a rotator unit, kept for the next tick.

// The picture is multiplied by W, and then the colour in X, Y and Z is added.
var plane FlashFog;
var vector InstantFog;
var float FadeRate;

// The engine changes the song when Transition is set, and then clears it.
var Music Song;
var byte SongSection, CdTrack, PercentMusicVolume;
var EMusicTransition Transition;
var bool bDontLoopSong, bSongFinished;

var input float aBaseX, aBaseY, aBaseZ, aMouseX, aMouseY, aForward, aTurn, aStrafe, aUp, aLookUp;
var input float aExtra0, aExtra1, aExtra2, aExtra3, aExtra4, aBroomYaw, aBroomPitch;
var input byte bBroomYawLeft, bBroomYawRight, bBroomPitchUp, bBroomPitchDown;
var input byte bBroomBoost, bBroomBrake, bBroomAction;

native(542) final function vector ScreenToWorld(vector S);
native(544) final function ResetKeyboard();
native(546) final function UpdateURL(string NewOption, string NewValue, bool bSaveDefault);
native event ClientTravel(string URL, ETravelType TravelType, bool bItems);
native final function string GetDefaultURL(string Option);
native final function LevelInfo GetEntryLevel();
native final function string GetPlayerNetworkAddress();
native function string ConsoleCommand(string Command);
native function CopyToClipboard(string Text);
native function string PasteFromClipboard();

event PlayerTick(float DeltaTime);
event PreClientTravel();
event UnPossess();

event Possess()
{
	bIsPlayer = true;
	if (GetStateName() == '' || GetStateName() == Class.Name)
		StartWalk();
}

event Destroyed()
{
	Super.Destroyed();
	if (myHUD != None)
		myHUD.Destroy();
}

// Folds the raw axes into aForward, aTurn and aLookUp. The last two become rotator units a second.
event PlayerInput(float DeltaTime)
{
	SmoothMouseX = aMouseX * MouseSensitivity;
	SmoothMouseY = aMouseY * MouseSensitivity;
	if (bInvertMouse)
		SmoothMouseY = -SmoothMouseY;

	aForward += aBaseY;
	if (bStrafe != 0)
		aStrafe += aBaseX;
	else
		aTurn += aBaseX;
	aTurn = aTurn * KeyTurnRate + SmoothMouseX * MouseTurnRate;
	aLookUp = aLookUp * KeyTurnRate + SmoothMouseY * MouseTurnRate;
}

// Turns the view by this tick's input. The body follows its yaw.
function UpdateRotation(float DeltaTime)
{
	SpareYaw += aTurn * DeltaTime;
	SparePitch += aLookUp * DeltaTime;
	ViewRotation = Normalize(ViewRotation);
	ViewRotation.Yaw += int(SpareYaw);
	ViewRotation.Pitch = Clamp(ViewRotation.Pitch + int(SparePitch), -PitchLimit, PitchLimit);
	SpareYaw -= int(SpareYaw);
	SparePitch -= int(SparePitch);

	DesiredRotation = rot(0, 0, 0);
	DesiredRotation.Yaw = ViewRotation.Yaw;
	SetRotation(DesiredRotation);
}

// Full acceleration the way that the movement keys point, as seen when facing Facing.
function vector SteeringFor(rotator Facing, float Rise)
{
	return AccelRate * Normal((Vec(aForward, aStrafe, 0) >> Facing) + Vec(0, 0, Rise));
}

event DoJump(optional float F)
{
	if (Physics != PHYS_Walking)
		return;
	Velocity.Z = JumpZ;
	if (Mover(Base) != None)
		Velocity.Z += Base.Velocity.Z;
	SetPhysics(PHYS_Falling);
}

function StartWalk()
{
	bCollideWorld = true;
	SetCollision(default.bCollideActors, default.bBlockActors, default.bBlockPlayers);
	if (Region.Zone.bWaterZone)
		GotoState('PlayerSwimming');
	else
		GotoState('PlayerWalking');
}

function Died(Pawn Killer, name DamageType, vector HitLocation)
{
	GotoState('Dying');
}

event PlayerCalcView(out Actor ViewActor, out vector CameraLocation, out rotator CameraRotation)
{
	local vector Behind, HitLocation, HitNormal;

	if (ViewTarget != None)
	{
		ViewActor = ViewTarget;
		CameraLocation = ViewTarget.Location;
		CameraRotation = ViewTarget.Rotation;
		return;
	}
	ViewActor = self;
	CameraLocation = Location + Vec(0, 0, EyeHeight);
	CameraRotation = ViewRotation;
	if (bBehindView)
	{
		Behind = CameraLocation - vector(ViewRotation) * 160.0;
		if (Trace(HitLocation, HitNormal, Behind, CameraLocation, false, vect(8, 8, 8)) != None)
			Behind = HitLocation;
		CameraLocation = Behind;
	}
}

// The eyes lag behind a step up or down, so that stairs do not jolt the view.
event UpdateEyeHeight(float DeltaTime)
{
	local float Ease;

	Ease = FMin(1.0, 10.0 * DeltaTime);
	if (Physics == PHYS_Walking && !bJustTeleported && Mover(Base) == None)
		EyeHeight -= Location.Z - OldLocation.Z;
	EyeHeight = FClamp(Lerp(Ease, EyeHeight, BaseEyeHeight), BaseEyeHeight - MaxStepHeight, CollisionHeight - 2.0);
	FovAngle = Lerp(Ease, FovAngle, DesiredFOV);
}

// Fades the level in from black, and lets a flash die away.
event ViewFlash(float DeltaTime)
{
	local plane Tint;

	Tint = HeadRegion.Zone.ViewFog;
	FlashFog.X = Tint.X + InstantFog.X;
	FlashFog.Y = Tint.Y + InstantFog.Y;
	FlashFog.Z = Tint.Z + InstantFog.Z;
	FlashFog.W = FMin(FlashFog.W + FadeRate * DeltaTime, 1.0 + Tint.W);
	InstantFog *= FMax(0.0, 1.0 - 5.0 * DeltaTime);
}

// Adds a colour, each part from 0 to 1, for a moment.
function ClientFlash(vector Fog)
{
	InstantFog = Fog;
}

function ClientSetMusic(Music NewSong, byte NewSection, byte NewCdTrack, EMusicTransition NewTransition)
{
	Song = NewSong;
	SongSection = NewSection;
	CdTrack = NewCdTrack;
	Transition = NewTransition;
}

event ClientMessage(coerce string S, optional name Type, optional bool bBeep)
{
	if (Player != None && Player.Console != None)
		Player.Console.Message(PlayerReplicationInfo, S, Type);
}

event PreRender(Canvas Canvas)
{
	if (myHUD == None && HUDType != None)
		myHUD = Spawn(HUDType, self);
	if (myHUD != None)
		myHUD.PreRender(Canvas);
}

event PostRender(Canvas Canvas)
{
	if (myHUD != None)
		myHUD.PostRender(Canvas);
}

exec function Jump(optional float F)
{
	bPressedJump = Level.Pauser == "";
}

exec function Fire(optional float F)
{
	if (Weapon != None)
		Weapon.Fire(F);
}

exec function AltFire(optional float F)
{
	if (Weapon != None)
		Weapon.AltFire(F);
}

exec function Pause()
{
	Level.Game.SetPause(Level.Pauser == "", self);
}

exec function BehindView(bool bBehind)
{
	bBehindView = bBehind;
}

exec function Walk()
{
	StartWalk();
}

exec function Fly()
{
	GotoState('PlayerFlying');
}

// Flies through walls.
exec function Ghost()
{
	bCollideWorld = false;
	SetCollision(false, false, false);
	GotoState('PlayerFlying');
}

state PlayerWalking
{
	event BeginState()
	{
		bPressedJump = false;
		if (Physics != PHYS_Falling)
			SetPhysics(PHYS_Walking);
	}

	event PlayerTick(float DeltaTime)
	{
		UpdateRotation(DeltaTime);
		bIsWalking = bRun != 0;
		Acceleration = SteeringFor(DesiredRotation, 0);
		if (bPressedJump)
			DoJump();
		bPressedJump = false;
	}

	event ZoneChange(ZoneInfo NewZone)
	{
		if (NewZone.bWaterZone)
			GotoState('PlayerSwimming');
	}
}

state PlayerFlying
{
	event BeginState()
	{
		SetPhysics(PHYS_Flying);
	}

	event PlayerTick(float DeltaTime)
	{
		UpdateRotation(DeltaTime);
		Acceleration = SteeringFor(ViewRotation, aUp);
	}
}

state PlayerSwimming extends PlayerFlying
{
	event BeginState()
	{
		SetPhysics(PHYS_Swimming);
	}

	event ZoneChange(ZoneInfo NewZone)
	{
		if (!NewZone.bWaterZone)
		{
			SetPhysics(PHYS_Falling);
			GotoState('PlayerWalking');
		}
	}
}

state Dying
{
	ignores TakeDamage, KilledBy, Jump, Fire, AltFire;

Begin:
	Acceleration = vect(0, 0, 0);
	do
		Sleep(1.0);
	until (Level.Game.RestartPlayer(self));
	StartWalk();
}

defaultproperties
{
	bIsPlayer=True
	bIsHuman=True
	bTravel=True
	bCanJump=True
	bCanSwim=True
	bCanStrafe=True
	bCanOpenDoors=True
	DrawType=DT_None
	CollisionRadius=15
	CollisionHeight=42
	BaseEyeHeight=32
	Buoyancy=99
	AirControl=0.25
	MinHitWall=1
	RotationRate=(Yaw=65536)
	MouseSensitivity=3
	DesiredFOV=90
	DefaultFOV=90
	FadeRate=4
	SongSection=255
	CdTrack=255
	PercentMusicVolume=100
}
