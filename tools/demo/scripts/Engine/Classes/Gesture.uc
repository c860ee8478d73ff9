// A shape to be drawn with the mouse: points in a unit square, with Y downward.
class Gesture extends Object
	native;

var() array<vector> Points;
var() array<int> Segments;

native(426) final function float CompareGesture(array<vector> InMousePoints, float fAccuracy);
native(427) final function float CompareGesturePoint(vector InMousePoint, float fAccuracy);
