class Rider extends Probe;

function string Breed() { return NameOf(Spawn(Class).Base); }

defaultproperties
{
	AttachTag=Lift
}
