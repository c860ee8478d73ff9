class Counter extends Probe;

var int Worth;

static function int WorthOf(int Times) { return Times * default.Worth; }

function Count(class<Counter> Kind)
{
	local Counter Other;
	local int Index, Total;

	for (Index = 1; Index < 2000; Index++)
		Spawn(Class);
	foreach AllActors(class'Counter', Other)
		Total += Kind.static.WorthOf(Other.WorthOf(1));
	Log(Total);
}

defaultproperties
{
	Worth=3
}
