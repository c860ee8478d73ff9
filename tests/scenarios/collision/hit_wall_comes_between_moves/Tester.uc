class Tester extends PlayerPawn;

function Slide(vector Way) { MoveSmooth(Way); }

state Listening
{
	event HitWall(vector HitNormal, Actor Wall) { Log("heard in the wrong state"); }
}
