// Carries the pupil through its hoops, in order, and then along the landing path.
class Kite extends Actor;

var() Hoop NextHoop;
var() InterpolationPoint Landing;
var() Music Song;
var int Passed, Hoops;

event PostBeginPlay()
{
	local Hoop Counted;

	for (Counted = NextHoop; Counted != None; Counted = Counted.Next)
		Hoops++;
	Spawn(class'Twinkle', self);
}

auto state Moored
{
	event Touch(Actor Other)
	{
		local Pupil Rider;

		Rider = Pupil(Other);
		if (Rider == None || Rider.Health <= 0)
			return;
		SetCollision(false, false, false);
		SetOwner(Rider);
		SetPhysics(PHYS_Trailer);
		Rider.Kite = self;
		Rider.ViewRotation.Pitch = 1500;
		Rider.GotoState('Riding');
		Rider.ClientSetMusic(Song, 0, 255, MTRAN_FastFade);
		Rider.Hud().Hint('Fly');
		NextHoop.Light();
		GotoState('Flying');
	}
}

function Pass(Hoop Through);

state Flying
{
	function Pass(Hoop Through)
	{
		if (Through != NextHoop)
			return;
		Passed++;
		Pupil(Owner).Points += 10;
		Owner.PlaySound(Sound'Noises.HoopPassed', SLOT_None, , , , 1 + 0.06 * Passed);
		NextHoop = Through.Next;
		Through.Destroy();
		if (NextHoop != None)
			NextHoop.Light();
		else
			GotoState(, 'Land');
	}

// Not from inside the touch, since the rider is then in mid-move.
Land:
	Landing.SetLocation(Owner.Location);
	Owner.GotoState('Gliding');
	Owner.FollowPath(Landing);
}

defaultproperties
{
	DrawType=DT_Mesh
	Mesh=LodMesh'Props.KiteMesh'
	AmbientGlow=60
	bTrailerSameRotation=True
	bCollideActors=True
	CollisionRadius=40
	CollisionHeight=20
}
