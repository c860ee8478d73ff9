// Turns without end at its RotationRate, as a pickup does.
class Spinner extends Actor;

defaultproperties
{
	Physics=PHYS_Rotating
	bFixedRotationDir=True
	DrawType=DT_Mesh
	Mesh=Mesh'Props.HourglassMesh'
}
