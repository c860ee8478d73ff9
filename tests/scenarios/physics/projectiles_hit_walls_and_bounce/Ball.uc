class Ball extends Shot;

event HitWall(vector HitNormal, Actor Wall)
{
	Say("bounces at" @ Location.X);
	Velocity = MirrorVectorByNormal(Velocity, HitNormal);
}
