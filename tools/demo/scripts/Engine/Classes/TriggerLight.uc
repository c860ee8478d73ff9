// A light that triggers fade on and off. InitialState chooses how.
class TriggerLight extends Light;

var() float ChangeTime;
var() bool bInitiallyOn;
var float FullBrightness, Glow;
var bool bOn;

event BeginPlay()
{
	FullBrightness = LightBrightness;
	bOn = bInitiallyOn;
	Glow = float(bOn);
	LightBrightness = Glow * FullBrightness;
}

function SwitchTo(bool bLit)
{
	bOn = bLit;
	Enable('Tick');
}

event Tick(float DeltaTime)
{
	local float Change;

	Change = DeltaTime / FMax(ChangeTime, 0.001);
	Glow = FClamp(float(bOn), Glow - Change, Glow + Change);
	LightBrightness = Glow * FullBrightness;
	if (Glow == float(bOn))
		Disable('Tick');
}

state() TriggerTurnsOn
{
	event Trigger(Actor Other, Pawn EventInstigator)
	{
		SwitchTo(true);
	}
}

state() TriggerTurnsOff
{
	event Trigger(Actor Other, Pawn EventInstigator)
	{
		SwitchTo(false);
	}
}

state() TriggerToggle
{
	event Trigger(Actor Other, Pawn EventInstigator)
	{
		SwitchTo(!bOn);
	}
}

state() TriggerControl
{
	event Trigger(Actor Other, Pawn EventInstigator)
	{
		SwitchTo(!bInitiallyOn);
	}

	event UnTrigger(Actor Other, Pawn EventInstigator)
	{
		SwitchTo(bInitiallyOn);
	}
}

defaultproperties
{
	bStatic=False
	bMovable=True
}
