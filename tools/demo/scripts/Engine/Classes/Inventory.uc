// A thing that a player picks up and carries, from level to level too.
class Inventory extends Actor
	abstract
	native;

var() localized string ItemName, PickupMessage;
var() Sound PickupSound;
var() Texture Icon;
var() travel int Charge;
var travel bool bActive;
var() Mesh ThirdPersonMesh;
var() float ThirdPersonScale, MaxDesireability;

event float BotDesireability(Pawn Bot)
{
	return MaxDesireability;
}

function GiveTo(Pawn Other)
{
	Instigator = Other;
	bHidden = true;
	SetCollision(false, false, false);
	SetPhysics(PHYS_None);
	Other.AddInventory(self);
	GotoState('Carried');
}

// It was spawned anew in this level, for its owner.
event TravelPreAccept()
{
	if (Pawn(Owner) != None)
		GiveTo(Pawn(Owner));
}

event Destroyed()
{
	if (Pawn(Owner) != None)
		Pawn(Owner).DeleteInventory(self);
}

auto state Pickup
{
	event Touch(Actor Other)
	{
		if (Pawn(Other) == None || !Pawn(Other).bIsPlayer)
			return;
		if (PickupMessage != "")
			Pawn(Other).ClientMessage(PickupMessage, 'Pickup');
		PlaySound(PickupSound);
		GiveTo(Pawn(Other));
		TriggerEvent(Event, Other, Pawn(Other));
	}
}

state Carried
{
}

defaultproperties
{
	bTravel=True
	DrawType=DT_Mesh
	ThirdPersonScale=1
	CollisionRadius=30
	CollisionHeight=30
	bCollideActors=True
}
