// Shows the beacon alight, and then the ending.
class Finale extends CutScene;

defaultproperties
{
	bCollideActors=False
	Commands(0)="CAPTURE"
	Commands(1)="VIEW FinaleView"
	Commands(2)="CUE EndingMusic"
	Commands(3)="WAIT 5"
	Commands(4)="END"
}
