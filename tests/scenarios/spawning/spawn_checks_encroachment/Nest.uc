class Nest extends Probe;

function MakeShy() { class'Chick'.default.bRefuses = true; }

function string Hatch(vector At)
{
	local Chick Born;

	Born = Spawn(class'Chick', , 'Asked', At);
	if (Born == None)
		return "None";
	return Born.Name @ Born.Tag;
}
