class Imp extends Puppet;

// The bottom and the top of what is drawn, from its location.
function string Span()
{
	local BoundingBox Seen;

	Seen = GetWorldCollisionBox(true);
	return (Seen.Min.Z - Location.Z) @ (Seen.Max.Z - Location.Z);
}
