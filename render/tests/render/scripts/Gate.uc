// Counts how often it is asked for its far side.
class Gate extends WarpZoneInfo;

var int Generated;

event Generate()
{
	Generated++;
	Super.Generate();
}
