// Asks before something is lost. The first row is the refusal.
class Question extends Menu
	abstract;

var localized string Warning;

function Agree();

function Choose(int Row)
{
	if (Row == 0)
		Back();
	else
		Agree();
}

function Draw(Canvas C)
{
	Super.Draw(C);
	WriteParagraph(C, Warning, 140);
}

defaultproperties
{
	Rows=2
	Top=220
}
