class Tester extends Hero;

auto state Waiting
{
Begin:
	Sleep(100);
}

defaultproperties
{
	AccelRate=0
}
