// Has the pupil trace a spell's gesture in the air before it, and scores the line. Nobody fails: after a few
// tries, the lesson ends all the same and triggers its Event.
class SpellLesson extends CutScene;

const PassMark = 0.6;
const MostTries = 3;
const Accuracy = 0.07;
// The pen must move this share of the gesture's size before another point is taken.
const Grain = 0.01;
const MostPoints = 1024;
const ShowTime = 1.5;

var() class<Spell> Taught;
var() Character Teacher;
var() Actor Viewpoint;
var() float Reach; // It begins once the pupil is this near.

var GestureFX Model;
var Sparks Nib;
var Ink Ink;
var vector Pen; // In the gesture's unit square.
var array<vector> Line;
var int Tries;
var float Score;

function vector PenLocation()
{
	return Location + (Vec(-1, (Pen.X - 0.5) * DrawScale, (0.5 - Pen.Y) * DrawScale) >> Rotation);
}

// The pupil calls this every tick.
function Steer(vector Way, bool bDown);

function ClearSlate()
{
	local array<vector> Blank;

	Line = Blank;
	if (Model == None)
		return;
	Model.Shutdown();
	Nib.Destroy();
	Ink.Destroy();
	Model = None;
}

auto state Ready
{
	ignores Touch;

	event Trigger(Actor Other, Pawn EventInstigator)
	{
		Star = Pupil(EventInstigator);
		if (Star != None)
			GotoState('Teaching');
	}
}

state Teaching
{
	function Start()
	{
		Star.Capture(self);
		Star.Lesson = self;
		Wand(Star.Weapon).Learn(Taught);
		if (Viewpoint != None)
			Star.ViewTarget = Viewpoint;
	}

	function ShowModel()
	{
		ClearSlate();
		Model = Spawn(class'GestureFX');
		Model.Show(Taught);
		Model.DrawScale = DrawScale;
		Model.Period.Rand = 0;
		Pen = Taught.default.Pattern.Points[0];
		Nib = Spawn(class'RedGlow', , , PenLocation());
		Nib.Speed.Base = 0;
		Nib.SizeWidth.Base = 9;
		Nib.SizeLength.Base = 9;
		Ink = Spawn(class'Ink', , , PenLocation());
	}

	event Tick(float DeltaTime)
	{
		if (Model != None)
			Model.Period.Rand = FMin(Model.Period.Rand + DeltaTime / ShowTime, 1);
	}

	function Steer(vector Way, bool bDown)
	{
		if (!bWaiting)
			return;
		if (bDown && int(Line) == 0)
			Line[0] = Pen;
		Pen = Vec(FClamp(Pen.X + Way.X, -0.2, 1.2), FClamp(Pen.Y + Way.Y, 0, 1), 0);
		Nib.SetLocation(PenLocation());
		Ink.SetLocation(PenLocation());
		Ink.bEmit = bDown;
		if (bDown && int(Line) < MostPoints && VSize(Pen - Line[int(Line) - 1]) >= Grain)
			Line[int(Line)] = Pen;
		// A mere click is no try.
		if (!bDown && int(Line) > 1)
			bWaiting = false;
	}

	function Mark()
	{
		Tries++;
		Score = Taught.default.Pattern.CompareGesture(Line, Accuracy);
		Log(Name @ "scores" @ int(100 * Score + 0.5));
		Star.Hud().Announce(Star.Hud().Filled('Score', int(100 * Score + 0.5)));
	}

	function Finish()
	{
		ClearSlate();
		Star.Points += 100 * Score + 0.5;
		Star.Lesson = None;
		Star.Release();
		TriggerEvent(Event, self, Star);
	}

Begin:
	if (VSize(Star.Location - Location) > Reach)
		Star.Hud().Hint('GoToDesk');
	while (VSize(Star.Location - Location) > Reach || !Star.IsInState('PlayerWalking'))
		Sleep(0.25);
	Start();
	ShowModel();
	Sleep(Teacher.Say('TutorShow'));
Try:
	Star.GotoState('Tracing');
	Star.Hud().Hint('Trace');
	bWaiting = true;
	while (bWaiting)
		Sleep(0.0);
	Mark();
	Star.Hud().HintTime = 0;
	if (Score < PassMark && Tries < MostTries)
	{
		Sleep(Teacher.Say('TutorAgain'));
		ShowModel();
		goto 'Try';
	}
	Star.PlaySound(Sound'Noises.Learn', SLOT_Interface);
	if (Score < PassMark)
		Sleep(Teacher.Say('TutorEnough'));
	else
		Sleep(Teacher.Say('TutorPraise'));
	Finish();
	Teacher.Say('TutorErrand');
	GotoState('Over');
}

defaultproperties
{
	Taught=class'PushSpell'
	DrawScale=96
	Reach=300
	bCollideActors=False
}
