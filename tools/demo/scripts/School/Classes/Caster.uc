// The player's wand arm: hold to aim, and let go to cast.
class Caster extends Walker
	abstract;

// Half the angle within which the aim finds a target by itself.
const AimCone = 4000;
const HighestAim = 12000;
const LowestAim = -8000;
// The mouse raises and lowers the aim only when it moves faster than this.
const AimDeadZone = 256.0;

var() bool bExtendedTargeting;
var Reticle Reticle;
var int AimPitch, AimYawOffset;
var bool bJustAltFired, bCasting;
var float fTimeToStop; // How long he has stood still while aiming.

var bool bFrozen; // For a moment after he is hurt.
var Actor Burden; // What fills his hands.
var Actor Attacker; // Whatever he casts is the spell that drives it off.
var Actor Boss; // He faces it while he aims.
var bool bLockedOnTarget, bCastingBarred;

event PostBeginPlay()
{
	Super.PostBeginPlay();
	Spawn(class'Wand').GiveTo(self);
}

// The wand that he brought takes the place of the one made for him here.
event TravelPostAccept()
{
	local Wand Spare;

	foreach ChildActors(class'Wand', Spare)
		if (Spare != Weapon)
			Spare.Destroy();
}

exec function Fire(optional float F);
exec function AltFire(optional float F);

// For a mod or a test to hear of each aim.
function DebugAim();

function bool MayAim()
{
	return !(bFrozen || Physics == PHYS_Falling || Hud().bCutSceneMode || bCastingBarred || Weapon == None
		|| bJustAltFired || Burden != None);
}

function float AimRange()
{
	if (bExtendedTargeting)
		return 1024;
	return 512;
}

function rotator AimRotation()
{
	local rotator Aim;

	Aim.Pitch = AimPitch;
	Aim.Yaw = Rotation.Yaw + AimYawOffset;
	return Aim;
}

// The nearest target in sight that lies close to the line of aim.
function Actor AutoAim()
{
	local Actor Other, Best;
	local rotator Off;

	foreach VisibleActors(class'Actor', Other, AimRange())
	{
		if (!Other.bProjTarget || Other == self || Other == ViewTarget)
			continue;
		Off = Normalize(rotator(Other.Location - Location) - AimRotation());
		if (Abs(Off.Yaw) >= AimCone || Abs(Off.Pitch) >= AimCone)
			continue;
		if (Best == None || VSize(Other.Location - Location) < VSize(Best.Location - Location))
			Best = Other;
	}
	return Best;
}

state PlayerWalking
{
	exec function AltFire(optional float F)
	{
		if (Level.Pauser != "" || !MayAim())
			return;
		Weapon.bPointing = true;
		bJustAltFired = true;
		GotoState('Aiming');
	}
}

state Aiming
{
	event BeginState()
	{
		DebugAim();
		fTimeToStop = 0;
		AimPitch = 0;
		AimYawOffset = 0;
		PlaySound(Sound'Noises.SpellBuild', SLOT_Misc);
		PlaySound(Sound'Noises.SpellLoop', SLOT_Interact);
	}

	// However the aim ends, nothing of it is left.
	event EndState()
	{
		Hush();
		DropReticle();
		bCasting = false;
		bJustAltFired = false;
		bLockedOnTarget = false;
		Weapon.bPointing = false;
		Wand(Weapon).bCasting = false;
	}

	event ZoneChange(ZoneInfo NewZone)
	{
		if (NewZone.bWaterZone)
			GotoState('PlayerSwimming');
	}

	function Hush()
	{
		StopSound(Sound'Noises.SpellBuild', SLOT_Misc);
		StopSound(Sound'Noises.SpellLoop', SLOT_Interact);
	}

	function DropReticle()
	{
		if (Reticle != None)
			Reticle.Destroy();
		Reticle = None;
	}

	function rotator CameraHeading(out byte bClose)
	{
		local rotator Heading;

		bClose = 1;
		Heading.Yaw = ViewRotation.Yaw;
		Heading.Pitch = AimPitch * 0.6;
		return Heading;
	}

	event PlayerTick(float DeltaTime)
	{
		SteerAim(DeltaTime);
		bIsWalking = true;
		Acceleration = SteeringFor(DesiredRotation, 0);
		if (bCasting)
		{
			if (AnimFrame > 0.95)
				EndCast();
		}
		else if (Reticle != None && bAltFire == 0)
		{
			bCasting = true;
			Hush();
			PlayAnim('cast', 2.0, 0.1);
		}
		else if (Reticle != None)
			AnimateAim(DeltaTime);
	}

	function SteerAim(float DeltaTime)
	{
		if (Abs(SmoothMouseY) > AimDeadZone)
			AimPitch += int(SmoothMouseY / 8);
		AimPitch += int((aLookUp - SmoothMouseY * MouseTurnRate) * DeltaTime);
		AimPitch = Clamp(AimPitch, LowestAim, HighestAim);
		aLookUp = 0;

		bLockedOnTarget = Boss != None;
		if (bLockedOnTarget)
		{
			AimYawOffset = Clamp(AimYawOffset + aTurn * DeltaTime, -2 * AimCone, 2 * AimCone);
			aTurn = 6 * Normalize(rotator(Boss.Location - Location) - ViewRotation).Yaw;
		}
		UpdateRotation(DeltaTime);
	}

	// On the move, his legs walk while a channel waves the wand.
	function AnimateAim(float DeltaTime)
	{
		if (VSize(Velocity) > 0)
		{
			fTimeToStop = 0;
			LoopAnim('walk', 1.0, 0.2, , AT_Combine);
			LoopAnim('wave', 1.0, 0.0, , AT_Combine, 'Chest');
			return;
		}
		fTimeToStop += DeltaTime;
		if (fTimeToStop > 0.1)
			LoopAnim('wave', 1.0, 0.2);
	}

	// The sequence calls this as the wand comes down.
	function Cast()
	{
		local Actor Mark;

		Mark = Reticle.Victim;
		if (Mark == None)
			Mark = Reticle;
		Wand(Weapon).CastAt(Mark, Attacker);
		DropReticle();
	}

	// A press in mid-cast is not lost.
	function EndCast()
	{
		GotoState('PlayerWalking');
		if (bAltFire != 0)
			AltFire();
	}

Begin:
	Reticle = Spawn(class'Reticle', self, , Location + 50 * vector(Rotation));
	LoopAnim('wave', 1.0, 0.2);
	Wand(Weapon).bCasting = true;
}
