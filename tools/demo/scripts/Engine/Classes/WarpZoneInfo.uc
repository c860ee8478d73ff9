// A zone whose portal opens on another place.
class WarpZoneInfo extends ZoneInfo
	native;

var() name ThisTag;
var() string OtherSideURL; // The ThisTag of the far zone.
var const int iWarpZone;
var const coords WarpCoords;
var transient WarpZoneInfo OtherSideActor;
var transient Object OtherSideLevel;

native(314) final function Warp(out vector Loc, out vector Vel, out rotator R);
native(315) final function UnWarp(out vector Loc, out vector Vel, out rotator R);

event PreBeginPlay()
{
	Super.PreBeginPlay();
	Generate();
}

// Finds the far side. The link is not saved, so the engine asks again after a load.
event Generate()
{
	foreach AllActors(class'WarpZoneInfo', OtherSideActor)
		if (OtherSideActor != self && string(OtherSideActor.ThisTag) ~= OtherSideURL)
		{
			OtherSideLevel = XLevel;
			return;
		}
}

event ActorEntered(Actor Other)
{
	local vector Place;
	local rotator Facing;

	Super.ActorEntered(Other);
	if (OtherSideActor == None || Other.bJustTeleported)
		return;
	Place = Other.Location;
	Facing = Other.Rotation;
	if (Pawn(Other) != None)
		Facing = Pawn(Other).ViewRotation;
	UnWarp(Place, Other.Velocity, Facing);
	OtherSideActor.Warp(Place, Other.Velocity, Facing);
	Other.SetLocation(Place);
	if (Pawn(Other) != None)
	{
		Pawn(Other).ViewRotation = Facing;
		Facing.Pitch = 0;
	}
	Other.SetRotation(Facing);
}
