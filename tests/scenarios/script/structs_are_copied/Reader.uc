class Reader extends Probe;

function Read(bool bTimedOut)
{
	local vector Copy;

	Log("starts" @ Copy);
	if (bTimedOut)
		Copy = Target.Location;
	else
	{
		Copy = Target.Location;
		Copy.Z = 7;
	}
	Log(Copy @ Target.Location);
}
