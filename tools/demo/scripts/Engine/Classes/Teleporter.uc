// Sends whoever touches it to the teleporter tagged URL or, if that is `Map#Tag` or `Map/Tag`, to another level.
class Teleporter extends NavigationPoint
	native;

var() string URL;
var() bool bEnabled, bChangesYaw;
var Actor Arrival; // Not sent on until it has stepped out.

event Trigger(Actor Other, Pawn EventInstigator)
{
	bEnabled = !bEnabled;
}

event Touch(Actor Other)
{
	local Teleporter Far;

	if (!bEnabled || URL == "" || Other == Arrival || !Other.bCanTeleport || Other.PreTeleport(self))
		return;
	if (InStr(URL, "#") >= 0 || InStr(URL, "/") >= 0)
	{
		if (PlayerPawn(Other) != None)
			Level.ServerTravel(URL, true);
		return;
	}
	foreach AllActors(class'Teleporter', Far)
		if (Far != self && string(Far.Tag) ~= URL && Far.Accept(Other, self))
		{
			TriggerEvent(Event, Other, Other.Instigator);
			return;
		}
}

event UnTouch(Actor Other)
{
	if (Other == Arrival)
		Arrival = None;
}

event bool Accept(Actor Incoming, Actor Source)
{
	Arrival = Incoming;
	if (!Super.Accept(Incoming, Source))
	{
		Arrival = None;
		return false;
	}
	if (bChangesYaw && Pawn(Incoming) != None)
		Pawn(Incoming).ViewRotation.Yaw = Rotation.Yaw;
	Incoming.PostTeleport(self);
	return true;
}

defaultproperties
{
	bEnabled=True
	bChangesYaw=True
	bDirectional=True
	bCollideActors=True
	CollisionRadius=18
	CollisionHeight=40
}
