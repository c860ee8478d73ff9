// Comes before a game is left for the title.
class QuitQuestion extends Question;

function Agree()
{
	Desk.QuitToTitle();
}
