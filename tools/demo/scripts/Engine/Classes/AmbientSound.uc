// A place that a looping sound comes from.
class AmbientSound extends Keypoint;

defaultproperties
{
	SoundRadius=64
	SoundVolume=190
}
