// A navigation point with no other purpose.
class PathNode extends NavigationPoint
	native;
