// The player: what he has gathered, his health, his lessons and his flight.
class Pupil extends Caster;

const FlightPitchLimit = 9000;
// In rotator units a second.
const FlightTurnLimit = 22000.0;

var travel int Embers, Points;
var name Objective; // A key of the hints in the Words files.
var SpellLesson Lesson;
var vector PenWay; // How far his input would move the lesson's pen, in gestures a second.
var Kite Kite;

function SchoolConsole SchoolConsole()
{
	if (Player == None)
		return None;
	return SchoolConsole(Player.Console);
}

event TakeDamage(int Damage, Pawn InstigatedBy, vector HitLocation, vector Momentum, name DamageType)
{
	if (Scene != None || Health <= 0)
		return;
	PlaySound(Sound'Noises.Hurt', SLOT_Pain);
	ClientFlash(vect(0.5, 0, 0.1));
	bFrozen = true;
	SetTimer(0.3, false);
	Super.TakeDamage(Damage, InstigatedBy, HitLocation, Momentum, DamageType);
}

event Timer()
{
	bFrozen = false;
}

// He comes back by loading the last saved game.
state Dying
{
	event ViewFlash(float DeltaTime)
	{
		FlashFog.W = FMax(FlashFog.W - 0.6 * DeltaTime, 0);
		FlashFog.X *= FlashFog.W;
		FlashFog.Z *= FlashFog.W;
	}

Begin:
	Health = 0;
	Acceleration = vect(0, 0, 0);
	AmbientSound = None;
	SetPhysics(PHYS_Falling);
	PlayAnim('faint', 1.0, 0.1);
	PlaySound(Sound'Noises.Faint', SLOT_Interface);
	Sleep(2.0);
	if (SchoolConsole() != None)
		SchoolConsole().Respawn();
	// Only if that game could not be loaded is he still here.
	Sleep(2.0);
	Level.ServerTravel("?Restart", false);
}

// The mouse or the movement keys steer the pen.
state Tracing
{
	event BeginState()
	{
		LoopAnim('wave', 1.0, 0.2);
	}

	event PlayerInput(float DeltaTime)
	{
		PenWay = Vec(aMouseX, -aMouseY, 0) * MouseSensitivity / 1800.0;
		PenWay.X += 0.35 * FClamp((aBaseX + aTurn) / 3000.0 + aStrafe / 6000.0, -1, 1);
		PenWay.Y -= 0.35 * FClamp((aBaseY + aForward) / 6000.0 + aLookUp / 2000.0, -1, 1);
	}

	event PlayerTick(float DeltaTime)
	{
		Lesson.Steer(PenWay * DeltaTime, bAltFire != 0);
	}
}

// The kite flies on by itself, the way that he points it.
state Riding
{
	event BeginState()
	{
		SetPhysics(PHYS_Flying);
		LoopAnim('ride', 1.0, 0.3);
		RotationRate.Roll = 7000;
		AmbientSound = Sound'Noises.Wind';
	}

	event PlayerTick(float DeltaTime)
	{
		local float Turn, Climb;

		Turn = FClamp(aTurn + 4 * aStrafe, -FlightTurnLimit, FlightTurnLimit);
		Climb = FClamp(aLookUp + 2 * aForward, -FlightTurnLimit, FlightTurnLimit);
		ViewRotation.Yaw += int(Turn * DeltaTime);
		ViewRotation.Pitch = Clamp(ViewRotation.Pitch + int(Climb * DeltaTime), -FlightPitchLimit, FlightPitchLimit);
		DesiredRotation = ViewRotation;
		Acceleration = AccelRate * vector(ViewRotation);
	}
}

// A path's manager brings him down.
state Gliding
{
	event BeginState()
	{
		LowerMesh();
	}

	event EndState()
	{
		PrePivot = default.PrePivot;
	}

	event PlayerTick(float DeltaTime)
	{
		ViewRotation = Rotation;
		LowerMesh();
	}

	// A mesh's origin is at its feet, and the engine stands it on the floor only while the pawn has physics.
	function LowerMesh()
	{
		PrePivot.Z = -(CollisionHeight + 2.5);
	}

	event FinishedInterpolation(InterpolationPoint Other)
	{
		ViewRotation = rot(0, 0, 0);
		ViewRotation.Yaw = Rotation.Yaw;
		SetRotation(ViewRotation);
		RotationRate = default.RotationRate;
		AmbientSound = None;
		Velocity = vect(0, 0, 0);
		Kite.Destroy();
		Kite = None;
		SetPhysics(PHYS_Falling);
		StartWalk();
	}
}

defaultproperties
{
	AirSpeed=420
	RotationRate=(Pitch=30000,Yaw=65536)
}
