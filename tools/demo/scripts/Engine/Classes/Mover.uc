// A door, a lift or any brush that moves through key poses. Key 0 is closed and the last is open.
// InitialState chooses what sets it off.
class Mover extends Brush
	native;

// What to do about someone in the way.
var() enum EMoverEncroachType
{
	ME_StopWhenEncroach, ME_ReturnWhenEncroach, ME_CrushWhenEncroach, ME_IgnoreWhenEncroach
} MoverEncroachType;
var() enum EMoverGlideType { MV_MoveByTime, MV_GlideByTime } MoverGlideType;
// Who can set it off by bumping into it or standing on it.
var() enum EBumpType { BT_PlayerBump, BT_PawnBump, BT_AnyBump } BumpType;

// Each key is an offset from the base pose.
var() vector KeyPos[8];
var() rotator KeyRot[8];
var() const byte NumKeys, WorldRaytraceKey, BrushRaytraceKey;
var() byte KeyNum; // The key that it is at or heading for.
var byte PrevKeyNum;
var vector BasePos, OldPos;
var rotator BaseRot, OldRot;

// These hide Actor's fields of the same names, and the engine moves a mover by these.
var() name AttachTag;
var float PhysAlpha, PhysRate;

var() float MoveTime; // From one key to the next.
var() float DelayTime, StayOpenTime;
var() int EncroachDamage;
var() bool bTriggerOnceOnly, bDynamicLightMover;
var(MoverSounds) Sound OpeningSound, OpenedSound, ClosingSound, ClosedSound, MoveAmbientSound;

var Actor SavedTrigger;
var int numTriggerEvents;
var bool bOpening;

event BeginPlay()
{
	KeyNum = Min(KeyNum, ArrayCount(KeyPos) - 1);
	PrevKeyNum = KeyNum;
	BasePos = Location - KeyPos[KeyNum];
	BaseRot = Rotation - KeyRot[KeyNum];
	PhysAlpha = 1;
	bOpening = KeyNum > 0;
}

event PostBeginPlay()
{
	local Actor Rider;

	if (AttachTag != '')
		foreach AllActors(class'Actor', Rider, AttachTag)
			Rider.SetBase(self);
}

// Sets off from wherever it is. Turning back takes only as long as it has been going.
final function InterpolateTo(byte NewKeyNum, float Seconds)
{
	if (NewKeyNum == PrevKeyNum)
		Seconds *= PhysAlpha;
	PrevKeyNum = KeyNum;
	KeyNum = NewKeyNum;
	OldPos = Location;
	OldRot = Rotation;
	PhysAlpha = 0;
	PhysRate = 1.0 / FMax(Seconds, 0.005);
	bInterpolating = true;
	SetPhysics(PHYS_MovingBrush);
}

event KeyFrameReached()
{
	InterpolateEnd(self);
}

function InterpolateEnd(Actor Other)
{
	StepToNextKey();
}

final function StepToNextKey()
{
	if (bOpening && KeyNum + 1 < Min(NumKeys, ArrayCount(KeyPos)))
		InterpolateTo(KeyNum + 1, MoveTime);
	else if (!bOpening && KeyNum > 0)
		InterpolateTo(KeyNum - 1, MoveTime);
}

function DoOpen()
{
	SetOff(true, OpeningSound);
}

function DoClose()
{
	SetOff(false, ClosingSound);
}

final function SetOff(bool bTowardOpen, Sound StartSound)
{
	if (bOpening == bTowardOpen)
		return;
	bOpening = bTowardOpen;
	StepToNextKey();
	PlaySound(StartSound, SLOT_None);
	AmbientSound = MoveAmbientSound;
}

function FinishedOpening()
{
	AmbientSound = None;
	PlaySound(OpenedSound, SLOT_None);
	TriggerEvent(Event, self, Instigator);
}

function FinishedClosing()
{
	AmbientSound = None;
	PlaySound(ClosedSound, SLOT_None);
	if (SavedTrigger != None)
		SavedTrigger.EndEvent();
	SavedTrigger = None;
}

event bool EncroachingOn(Actor Other)
{
	if (MoverEncroachType == ME_IgnoreWhenEncroach)
		return false;
	if (MoverEncroachType == ME_CrushWhenEncroach)
	{
		Other.KilledBy(Instigator);
		return false;
	}
	if (EncroachDamage > 0)
		Other.TakeDamage(EncroachDamage, Instigator, Other.Location, vect(0, 0, 0), 'Crushed');
	if (MoverEncroachType == ME_ReturnWhenEncroach)
		TurnBack();
	return true;
}

function TurnBack();

function bool RespondsTo(Actor Other)
{
	switch (BumpType)
	{
	case BT_PlayerBump:
		return Pawn(Other) != None && Pawn(Other).bIsPlayer;
	case BT_PawnBump:
		return Pawn(Other) != None;
	}
	return true;
}

// Opens and closes when told to. The states below add who tells it. The engine silently stops a mover that sweeps
// into an actor, and this code then carries on as if it had arrived.
state Driven
{
	function Activate(Actor Other, Pawn EventInstigator, name Label)
	{
		SavedTrigger = Other;
		Instigator = EventInstigator;
		if (Other != None)
			Other.BeginEvent();
		GotoState(, Label);
	}

	function TurnBack()
	{
		if (bOpening)
			GotoState(, 'Close');
		else
			GotoState(, 'OpenNow');
	}

Open:
	if (DelayTime > 0)
		Sleep(DelayTime);
OpenNow:
	DoOpen();
	FinishInterpolation();
	FinishedOpening();
	if (bTriggerOnceOnly)
		GotoState('');
	else
		goto 'Opened';
Opened:
	stop;
Close:
	DoClose();
	FinishInterpolation();
	FinishedClosing();
}

// Closes by itself after StayOpenTime, and is deaf until it has.
state Timed extends Driven
{
	function Activate(Actor Other, Pawn EventInstigator, name Label)
	{
		if (SavedTrigger == None && !bOpening && !bInterpolating)
			Super.Activate(Other, EventInstigator, Label);
	}

Opened:
	Sleep(StayOpenTime);
	goto 'Close';
}

state() TriggerOpenTimed extends Timed
{
	event Trigger(Actor Other, Pawn EventInstigator)
	{
		Activate(Other, EventInstigator, 'Open');
	}
}

state() BumpOpenTimed extends Timed
{
	event Bump(Actor Other)
	{
		if (RespondsTo(Other))
			Activate(Other, Other.Instigator, 'Open');
	}
}

state() StandOpenTimed extends Timed
{
	event Attach(Actor Other)
	{
		if (RespondsTo(Other))
			Activate(Other, Other.Instigator, 'Open');
	}
}

// Each trigger sends it the other way.
state() TriggerToggle extends Driven
{
	event Trigger(Actor Other, Pawn EventInstigator)
	{
		if (bOpening)
			Activate(Other, EventInstigator, 'Close');
		else
			Activate(Other, EventInstigator, 'Open');
	}
}

// Open for as long as any trigger holds it.
state() TriggerControl extends Driven
{
	event Trigger(Actor Other, Pawn EventInstigator)
	{
		if (++numTriggerEvents == 1)
			Activate(Other, EventInstigator, 'Open');
	}

	event UnTrigger(Actor Other, Pawn EventInstigator)
	{
		if (numTriggerEvents > 0 && --numTriggerEvents == 0)
			Activate(Other, EventInstigator, 'Close');
	}
}

defaultproperties
{
	bStatic=False
	bIsMover=True
	bAlwaysRelevant=True
	Physics=PHYS_MovingBrush
	InitialState=BumpOpenTimed
	MoverEncroachType=ME_ReturnWhenEncroach
	MoverGlideType=MV_GlideByTime
	NumKeys=2
	MoveTime=1
	StayOpenTime=4
	CollisionRadius=160
	CollisionHeight=160
	bCollideActors=True
	bBlockActors=True
	bBlockPlayers=True
	SoundVolume=228
}
