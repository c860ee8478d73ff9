// A thing that triggers its Event, once, when the right spell strikes it.
class SpellTarget extends Actor
	abstract;

var() Sound StruckSound;

auto state Ready
{
	event Touch(Actor Other)
	{
		if (!class'Spell'.static.Affects(Other, self))
			return;
		bProjTarget = false;
		PlaySound(StruckSound, SLOT_None);
		TriggerEvent(Event, self, Other.Instigator);
		GotoState('Struck');
	}
}

state Struck
{
}

defaultproperties
{
	DrawType=DT_Mesh
	AmbientGlow=40
	bCollideActors=True
	bProjTarget=True
}
