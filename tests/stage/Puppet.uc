// A pawn of Hero's size and speed that nobody controls. Its state code runs the latent action that `Go` names.
class Puppet extends Pawn;

#include Reports.uci

var() bool bBalks; // Whether the pawn answers MayFall by clearing bCanJump.
var name Errand;
var vector Goal, Sight;
var Actor Quarry;

event PreBeginPlay()
{
	AddPawn();
	Instigator = self;
	DesiredRotation = Rotation;
}

event MayFall() { Report('MayFall'); bCanJump = !bBalks; }
event LongFall() { Report('LongFall'); }
event SeePlayer(Actor Seen) { Report('SeePlayer', Seen.Name); }
event EnemyNotVisible() { Report('EnemyNotVisible'); }
event HearNoise(float Loudness, Actor NoiseMaker) { Report('HearNoise', Loudness @ NoiseMaker.Name); }
event FootZoneChange(ZoneInfo NewZone);
event HeadZoneChange(ZoneInfo NewZone);

function Go(name Label, vector NewGoal, optional Actor NewQuarry)
{
	Errand = Label;
	Goal = NewGoal;
	Quarry = NewQuarry;
	GotoState('Busy', Label);
}

state Busy
{
MoveTo:
	MoveTo(Goal);
	goto 'Done';
MoveToward:
	MoveToward(Quarry);
	goto 'Done';
StrafeTo:
	StrafeTo(Goal, Quarry.Location);
	goto 'Done';
StrafeFacing:
	StrafeFacing(Goal, Quarry);
	goto 'Done';
TurnTo:
	TurnTo(Goal);
	goto 'Done';
TurnToward:
	TurnToward(Quarry);
	goto 'Done';
WaitForLanding:
	WaitForLanding();
Done:
	Say("finishes" @ Errand);
}

defaultproperties
{
	Physics=PHYS_Walking
	CollisionRadius=15
	CollisionHeight=42
	GroundSpeed=256
	AirSpeed=256
	WaterSpeed=256
	AccelRate=1024
	DesiredSpeed=1
	MaxDesiredSpeed=1
	MaxStepHeight=25
	MinHitWall=1
	RotationRate=(Pitch=0,Yaw=65536,Roll=0)
	bStasis=False
}
