// A HUD whose drawing is game logic.
class Board extends HUD;

var Sleeper Game;
var int Draws;

event PostRender(Canvas C)
{
	Draws++;
	if (Game == None)
		Game = Spawn(class'Sleeper',, 'Catch');
}
