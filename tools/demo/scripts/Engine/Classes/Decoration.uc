// A thing that stands about in the level.
class Decoration extends Actor
	abstract
	native;

var() bool bPushable;
var() class<Actor> EffectWhenDestroyed;
var() class<Inventory> contents;
var bool bBobbing;
var const int numLandings;

event Bump(Actor Other)
{
	local vector Away;

	if (!bPushable || Pawn(Other) == None || Other.Base == self)
		return;
	Away = Location - Other.Location;
	Away.Z = 0;
	SetPhysics(PHYS_Rolling);
	Velocity = Normal(Away) * FMin(VSize(Other.Velocity), 120.0);
	Instigator = Pawn(Other);
}

event Destroyed()
{
	if (EffectWhenDestroyed != None)
		Spawn(EffectWhenDestroyed);
	if (contents != None)
		Spawn(contents);
	TriggerEvent(Event, self, Instigator);
}

defaultproperties
{
	bStatic=True
	bStasis=True
	DrawType=DT_Mesh
}
