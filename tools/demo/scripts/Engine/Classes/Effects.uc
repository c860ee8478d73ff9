// A short-lived sight or sound.
class Effects extends Actor;

defaultproperties
{
	DrawType=DT_None
}
