// Follows its owner from behind, and comes closer where a wall is in the way.
class FollowCamera extends Actor;

const FarDistance = 150.0;
const CloseDistance = 105.0;
// Above him and, when close, to his right, so that he hides little.
const Height = 24.0;
const Shoulder = 30.0;
const Tilt = -1900;
// He has been teleported if he is further than this from where he was.
const LongestStride = 200.0;

var vector Pivot;
var rotator Heading;
var float Distance, Closeness;

event PostBeginPlay()
{
	Tick(0);
}

event Tick(float DeltaTime)
{
	local Walker Star;
	local rotator Wanted;
	local vector Head, Back, HitLocation, HitNormal;
	local byte bClose;
	local float Ease;

	Star = Walker(Owner);
	if (Star == None)
		return;
	Head = Star.Location + vect(0, 0, 32);
	Wanted = Star.CameraHeading(bClose);
	Wanted.Pitch = Normalize(Wanted).Pitch + Tilt;
	Wanted.Roll = 0;
	Ease = 1 - Exp(-10 * DeltaTime);
	if (DeltaTime == 0 || VSize(Head - Pivot) > LongestStride)
		Ease = 1;

	// Only height lags, which smooths stairs and keeps the pivot out of walls.
	Pivot = Vec(Head.X, Head.Y, FMin(Lerp(Ease, Pivot.Z, Head.Z), Head.Z + 8));
	Heading.Pitch = Lerp(FMin(2 * Ease, 1), Heading.Pitch, Wanted.Pitch);
	if (Star.Scene != None && Ease < 1)
		Heading.Yaw += 0.4 * Ease * Normalize(Wanted - Heading).Yaw;
	else
		Heading.Yaw = Wanted.Yaw;
	Closeness = Lerp(Ease, Closeness, bClose);

	Back = Vec(-Lerp(Closeness, FarDistance, CloseDistance), Closeness * Shoulder, Height * (1 - Closeness / 2)) >> Heading;
	Distance = Lerp(Ease, Distance, VSize(Back));
	if (Trace(HitLocation, HitNormal, Pivot + Normal(Back) * Distance, Pivot, false, vect(8, 8, 8)) != None)
		Distance = VSize(HitLocation - Pivot);
	SetLocation(Pivot + Normal(Back) * Distance);
	SetRotation(Heading);
	Star.Opacity = 1;
	if (Star.ViewTarget == self)
		Star.Opacity = FClamp((Distance - 16) / 24, 0, 1);
}

defaultproperties
{
	bHidden=True
}
