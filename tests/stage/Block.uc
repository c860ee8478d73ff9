// A mover that goes where it is pushed.
class Block extends Mover;

#include Reports.uci

event PreBeginPlay();
event BeginPlay();
event SetInitialState();
event KeyFrameReached() { Report('KeyFrameReached'); }

function Push(vector Way, float Seconds, optional int Yaw)
{
	OldPos = Location;
	OldRot = Rotation;
	KeyNum = 1;
	KeyPos[1] = Location + Way - BasePos;
	KeyRot[1] = Rotation - BaseRot;
	KeyRot[1].Yaw += Yaw;
	PhysAlpha = 0;
	PhysRate = 1 / Seconds;
	bInterpolating = true;
}

defaultproperties
{
	MoverGlideType=MV_MoveByTime
}
