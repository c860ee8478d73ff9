// Leads a newcomer down the aisle and up the dais to the tutor's desk.
class FirstLesson extends CutScene;

defaultproperties
{
	Commands(0)="CAPTURE"
	Commands(1)="FACE AisleBack"
	Commands(2)="MOVETO AisleBack"
	Commands(3)="MOVETO AisleFront"
	Commands(4)="CUE Tutor"
	Commands(5)="MOVETO BeforeDesk"
	Commands(6)="TURNTO Tutor"
	Commands(7)="RELEASE"
}
