// Triggers its Event when touched, and untriggers it when left.
class Trigger extends Triggers
	native;

var() enum ETriggerType
{
	TT_PlayerProximity, TT_PawnProximity, TT_ClassProximity, TT_AnyProximity, TT_Shoot
} TriggerType;
var() class<Actor> ClassProximityType;
var() localized string Message;
var() bool bInitiallyActive, bTriggerOnceOnly;
var() float ReTriggerDelay; // How long it rests after firing.
var() float RepeatTriggerTime; // If set, it fires again this often while touched.
var() float DamageThreshold;
var float ReadyTime;

function bool IsRelevant(Actor Other)
{
	if (!bInitiallyActive)
		return false;
	switch (TriggerType)
	{
	case TT_PlayerProximity:
		return Pawn(Other) != None && Pawn(Other).bIsPlayer;
	case TT_PawnProximity:
		return Pawn(Other) != None;
	case TT_ClassProximity:
		return ClassIsChildOf(Other.Class, ClassProximityType);
	case TT_Shoot:
		return Projectile(Other) != None && Projectile(Other).Damage >= DamageThreshold;
	}
	return true;
}

event Touch(Actor Other)
{
	if (!IsRelevant(Other) || Level.TimeSeconds < ReadyTime)
		return;
	ReadyTime = Level.TimeSeconds + ReTriggerDelay;
	if (bTriggerOnceOnly)
		bInitiallyActive = false;
	else if (RepeatTriggerTime > 0)
		SetTimer(RepeatTriggerTime, false);
	TriggerEvent(Event, Other, Other.Instigator);
	if (Message != "" && Other.Instigator != None)
		Other.Instigator.ClientMessage(Message);
}

event UnTouch(Actor Other)
{
	if (IsRelevant(Other))
		UnTriggerEvent(Event, Other, Other.Instigator);
}

event Timer()
{
	TouchAgain();
}

// Fires for whoever is inside already.
function TouchAgain()
{
	local Actor Other;

	foreach TouchingActors(class'Actor', Other)
		Touch(Other);
}

function SetActive(bool bActive)
{
	if (bInitiallyActive == bActive)
		return;
	bInitiallyActive = bActive;
	TouchAgain();
}

state() NormalTrigger
{
}

state() OtherTriggerToggles
{
	event Trigger(Actor Other, Pawn EventInstigator)
	{
		SetActive(!bInitiallyActive);
	}
}

state() OtherTriggerTurnsOn
{
	event Trigger(Actor Other, Pawn EventInstigator)
	{
		SetActive(true);
	}
}

state() OtherTriggerTurnsOff
{
	event Trigger(Actor Other, Pawn EventInstigator)
	{
		SetActive(false);
	}
}

defaultproperties
{
	bInitiallyActive=True
	InitialState=NormalTrigger
	CollisionRadius=40
	CollisionHeight=40
}
