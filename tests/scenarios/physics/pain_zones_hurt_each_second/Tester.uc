class Tester extends Hero;

event FootZoneChange(ZoneInfo NewZone)
{
	Log("feet from" @ FootRegion.Zone.Name @ "to" @ NewZone.Name);
	PainTime = 0.01;
}

event PainTimer()
{
	Log("pain in" @ FootRegion.Zone.Name);
	PainTime = 1;
}
