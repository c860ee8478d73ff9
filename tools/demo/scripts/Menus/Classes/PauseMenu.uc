// Stops the game, and reminds the player what to do next.
class PauseMenu extends Menu;

var string Objective;

function Refresh()
{
	local Pupil Star;

	Star = Pupil(Desk.Viewport.Actor);
	if (Star != None && Star.Objective != '')
		Objective = Desk.HintFor(Star.Objective);
}

// A game saved in a fall could never be won.
function bool IsEnabled(int Row)
{
	local Pupil Star;

	Star = Pupil(Desk.Viewport.Actor);
	return Row != 1 || Star != None && Star.Health > 0 && Star.Physics != PHYS_Falling;
}

function Choose(int Row)
{
	switch (Row)
	{
	case 0:
		Back();
		break;
	case 1:
		Desk.Open(class'SaveMenu');
		break;
	case 2:
		Desk.Open(class'LoadMenu');
		break;
	case 3:
		Desk.Open(class'OptionsMenu');
		break;
	case 4:
		Desk.Open(class'QuitQuestion');
	}
}

function Draw(Canvas C)
{
	Super.Draw(C);
	WriteParagraph(C, Objective, 380);
}

defaultproperties
{
	Rows=5
}
