// Teaches its spell to whoever takes it.
class SpellBook extends Find;

var() class<Spell> Taught;

function Found(Pupil Finder)
{
	Wand(Finder.Weapon).Learn(Taught);
	Finder.Hud().Announce(Finder.Hud().Filled('Learnt', Taught.default.SpellName));
}

defaultproperties
{
	Taught=class'UnlockSpell'
	Mesh=LodMesh'Props.BookMesh'
	FoundSound=Sound'Noises.Learn'
}
