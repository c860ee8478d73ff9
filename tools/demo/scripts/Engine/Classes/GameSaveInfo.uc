// What the menu shows of a saved game. Its file holds the fields in this order.
class GameSaveInfo extends Object
	native;

var int numBeans, numStars, numPoints, savePointID;
var string currentLevelString;
