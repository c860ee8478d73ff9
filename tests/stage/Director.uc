// Runs a cutscene such as `CAPTURE+MOVETO:Mark+RELEASE`: one command when triggered, then one a tick.
class Director extends Actor;

var() string Script;
var bool bRolling, bWaiting;

event PreBeginPlay();

event Trigger(Actor Other, Pawn EventInstigator)
{
	bRolling = true;
	Tick(0);
}

event Tick(float DeltaTime)
{
	local string Command;
	local int End;

	if (!bRolling || bWaiting || Script == "")
		return;
	End = InStr(Script $ "+", "+");
	Command = Left(Script, End);
	Script = Mid(Script, End + 1);
	Log(Command);
	End = InStr(Command $ ":", ":");
	Obey(Left(Command, End), Hero(Named("Hero")), Named(Mid(Command, End + 1)));
}

function Actor Named(string Wanted)
{
	local Actor Other;

	foreach AllActors(class'Actor', Other)
		if (string(Other.Name) == Wanted)
			return Other;
}

function Obey(string Verb, Hero Star, Actor Mark)
{
	Star.Director = self;
	Star.Mark = Mark;
	bWaiting = Verb == "MOVETO" || Verb == "TURNTO";
	switch (Verb)
	{
	case "CAPTURE":
		Star.bInCutscene = true;
		Star.GotoState('Idle');
		break;
	case "MOVETO":
		Star.GotoState('Running');
		break;
	case "TURNTO":
		Star.GotoState('Turning');
		break;
	case "FACE":
		Star.DesiredRotation = Star.HeadingOf(Mark);
		Star.SetRotation(Star.DesiredRotation);
		break;
	case "RELEASE":
		Star.bInCutscene = false;
		Star.ViewRotation = Star.Rotation;
		Star.DesiredRotation = Star.Rotation;
		Star.SetPhysics(PHYS_Walking);
		Star.GotoState('Free');
	}
}
