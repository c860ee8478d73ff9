// A switch, which a push trips.
class Gong extends SpellTarget;

state Struck
{
	event BeginState()
	{
		LightType = LT_Steady;
		AmbientGlow = 120;
	}
}

defaultproperties
{
	eVulnerableToSpell=1
	Mesh=LodMesh'Props.GongMesh'
	StruckSound=Sound'Noises.Gong'
	CollisionRadius=30
	CollisionHeight=50
	SizeModifier=0.8
	bBlockActors=True
	bBlockPlayers=True
	LightHue=25
	LightSaturation=90
	LightBrightness=160
	LightRadius=10
}
