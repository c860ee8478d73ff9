class Ball extends Probe;

event HitWall(vector HitNormal, Actor Wall) { Velocity *= -0.5; }

defaultproperties
{
	Physics=PHYS_Falling
	bBounce=True
	bCollideWorld=True
}
