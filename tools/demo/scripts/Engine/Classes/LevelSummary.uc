// What a menu may read about a map without loading it.
class LevelSummary extends Object
	native;

var() localized string Title, LevelEnterText;
var() string Author;
