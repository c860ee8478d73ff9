// Falls off its door when it is unlocked.
class Padlock extends SpellTarget;

state Struck
{
Begin:
	SetCollision(false, false, false);
	bCollideWorld = true;
	Velocity = 60 * vector(Rotation);
	SetPhysics(PHYS_Falling);
	Sleep(1.5);
	Spawn(class'Puff').Dye(class'UnlockSpell'.default.Tint);
	Destroy();
}

defaultproperties
{
	eVulnerableToSpell=2
	Mesh=LodMesh'Props.PadlockMesh'
	StruckSound=Sound'Noises.Unlatch'
	CollisionRadius=12
	CollisionHeight=16
	SizeModifier=1.5
}
