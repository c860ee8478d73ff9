class Parent extends Probe;

auto state Bearing
{
Begin:
	Target = Spawn(class'Child', self);
	Say(Target.Tag @ Target.Location @ NameOf(Spawn(class'Pawn')) @ NameOf(Spawn(class'PathNode')));
}
