// Runs a list of commands, one a tick, once a Pupil has touched or triggered it.
//
//   CAPTURE       takes the controls away
//   MOVETO Mark   runs him to the actor so named, and waits
//   TURNTO Mark   turns him toward it, and waits
//   FACE Mark     turns him at once
//   CUE Tag       triggers the actors with that tag
//   VIEW Mark     cuts to the view from that actor
//   WAIT Seconds  waits
//   RELEASE       gives the controls back
//   END           shows the game's ending
class CutScene extends Triggers;

var() string Commands[16];
var Pupil Star;
var int NextCommand;
var bool bWaiting;

// The next command never runs inside the cue: it waits for this actor's own tick.
function Cue()
{
	bWaiting = false;
}

event Timer()
{
	Cue();
}

function Actor FindMark(string MarkName)
{
	local Actor Mark;

	foreach AllActors(class'Actor', Mark)
		if (string(Mark.Name) ~= MarkName)
			return Mark;
	return None;
}

function Obey(string Verb, string Noun)
{
	local Actor Listener;

	Star.Mark = FindMark(Noun);
	if (Verb == "CAPTURE")
		Star.Capture(self);
	else if (Verb == "RELEASE")
		Star.Release();
	else if (Verb == "END")
		Star.SchoolConsole().ShowEnding();
	else if (Verb == "WAIT")
	{
		bWaiting = true;
		SetTimer(FMax(float(Noun), 0.01), false);
	}
	else if (Verb == "CUE")
	{
		foreach AllActors(class'Actor', Listener)
			if (string(Listener.Tag) ~= Noun)
				Listener.Trigger(self, Star);
	}
	else if (Star.Mark == None || Star.Scene != self)
		Warn(Verb @ Noun @ "needs a captured pupil and an actor of that name");
	else if (Verb == "VIEW")
		Star.ViewTarget = Star.Mark;
	else if (Verb == "FACE")
		Star.FaceMark();
	else if (Verb == "MOVETO")
		Await('CutMoving');
	else if (Verb == "TURNTO")
		Await('CutTurning');
	else
		Warn("there is no command" @ Verb);
}

function Await(name Action)
{
	bWaiting = true;
	Star.GotoState(Action);
}

auto state Ready
{
	event Touch(Actor Other)
	{
		Trigger(Other, Pawn(Other));
	}

	event Trigger(Actor Other, Pawn EventInstigator)
	{
		Star = Pupil(EventInstigator);
		if (Star != None)
			GotoState('Playing');
	}
}

state Playing
{
	event Tick(float DeltaTime)
	{
		local string Command;
		local int Gap;

		if (bWaiting)
			return;
		if (NextCommand == ArrayCount(Commands) || Commands[NextCommand] == "")
		{
			GotoState('Over');
			return;
		}
		Command = Commands[NextCommand++];
		Log(Name @ Command);
		Gap = InStr(Command $ " ", " ");
		Obey(Caps(Left(Command, Gap)), Mid(Command, Gap + 1));
	}
}

state Over
{
}
