// Saves the game from its own state code.
class Scribe extends Actor;

var int Before, After;

state Writing
{
Begin:
	Before++;
	ConsoleCommand("SaveGame 3");
	After++;
}
