// A stop on a character's round.
class PatrolPoint extends NavigationPoint;

// The next stop, by its object name or else by its tag.
var() name NextPatrol_ObjectName, Nextpatrol;
var PatrolPoint NextPatrolPoint;
var() name PatrolPointLinkTag, PauseAnim;
var() float pausetime;
var() bool bUseLookDir;
var bool bHasSplineInfo;
var vector lookdir;

event PreBeginPlay()
{
	lookdir = vector(Rotation);
	if (NextPatrol_ObjectName != '' || Nextpatrol != '')
		foreach AllActors(class'PatrolPoint', NextPatrolPoint)
			if (NextPatrolPoint.Name == NextPatrol_ObjectName || NextPatrol_ObjectName == '' && NextPatrolPoint.Tag == Nextpatrol)
				break;
}

defaultproperties
{
	bDirectional=True
}
