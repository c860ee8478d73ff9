// Saves the game as HP1's save books do: in mid-script, having destroyed itself.
class Book extends Actor;

event Trigger(Actor Other, Pawn EventInstigator)
{
	Destroy();
	Level.Pauser = "";
	ConsoleCommand("SaveGame 2");
	Level.Pauser = "Menu";
}
