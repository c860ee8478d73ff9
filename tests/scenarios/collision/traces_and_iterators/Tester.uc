class Tester extends Hero;

function Traces()
{
	local Actor Other;
	local vector At, Facing;

	foreach TraceActors(class'Pawn', Other, At, Facing, vect(1000, 0, 500))
		Log(Other.Name @ At.X);
	Log(NameOf(Trace(At, Facing, vect(1000, 0, 500))));
	Log(NameOf(Trace(At, Facing, vect(1000, 0, 500), , false)) @ At @ Facing);
	Log(NameOf(Trace(At, Facing, vect(1000, 0, 500), , false, vect(10, 10, 10))) @ At.X);
	Log(FastTrace(vect(590, 0, 500)) @ FastTrace(vect(610, 0, 500)));
}

function List(name Kind)
{
	local Probe Other;
	local string Names;

	if (Kind == 'Tagged')
		foreach AllActors(class'Probe', Other, 'Odd')
			Names = Names @ Other.Name;
	if (Kind == 'Child')
		foreach ChildActors(class'Probe', Other)
			Names = Names @ Other.Name;
	if (Kind == 'Based')
		foreach BasedActors(class'Probe', Other)
			Names = Names @ Other.Name;
	if (Kind == 'Touching')
		foreach TouchingActors(class'Probe', Other)
			Names = Names @ Other.Name;
	if (Kind == 'Radius')
		foreach RadiusActors(class'Probe', Other, 450)
			Names = Names @ Other.Name;
	if (Kind == 'Visible')
		foreach VisibleActors(class'Probe', Other)
			Names = Names @ Other.Name;
	if (Kind == 'Colliding')
		foreach VisibleCollidingActors(class'Probe', Other, 1000, , true)
			Names = Names @ Other.Name;
	if (Kind == 'Zone')
		foreach Region.Zone.ZoneActors(class'Probe', Other)
			Names = Names @ Other.Name;
	Log(Names);
}
