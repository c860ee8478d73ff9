// A node of the graph along which pawns find their way.
class NavigationPoint extends Actor
	native;

// Indices into the level's reach specs, ended by -1.
var int Paths[16], upstreamPaths[16], PrunedPaths[16];
var const NavigationPoint nextNavigationPoint;
var() int ExtraCost;
var() bool bPlayerOnly, bOneWayPath;
var bool bSpecialCost;

// Scratch values of a search
var int cost, visitedWeight, bestPathWeight;
var const NavigationPoint startPath, previousPath;
var bool bEndPoint, bEndPointOnly, taken;

native(519) final function describeSpec(int iSpec, out Actor Start, out Actor End, out int ReachFlags, out int Distance);

// Asked during a search if bSpecialCost is set.
event int SpecialCost(Pawn Seeker);

// Someone is about to arrive here from Source. False refuses them.
event bool Accept(Actor Incoming, Actor Source)
{
	return Incoming.SetLocation(Location);
}

defaultproperties
{
	bStatic=True
	bHidden=True
	bCollideWhenPlacing=True
	CollisionRadius=46
	CollisionHeight=50
	Paths(0)=-1
	Paths(1)=-1
	Paths(2)=-1
	Paths(3)=-1
	Paths(4)=-1
	Paths(5)=-1
	Paths(6)=-1
	Paths(7)=-1
	Paths(8)=-1
	Paths(9)=-1
	Paths(10)=-1
	Paths(11)=-1
	Paths(12)=-1
	Paths(13)=-1
	Paths(14)=-1
	Paths(15)=-1
	upstreamPaths(0)=-1
	upstreamPaths(1)=-1
	upstreamPaths(2)=-1
	upstreamPaths(3)=-1
	upstreamPaths(4)=-1
	upstreamPaths(5)=-1
	upstreamPaths(6)=-1
	upstreamPaths(7)=-1
	upstreamPaths(8)=-1
	upstreamPaths(9)=-1
	upstreamPaths(10)=-1
	upstreamPaths(11)=-1
	upstreamPaths(12)=-1
	upstreamPaths(13)=-1
	upstreamPaths(14)=-1
	upstreamPaths(15)=-1
	PrunedPaths(0)=-1
	PrunedPaths(1)=-1
	PrunedPaths(2)=-1
	PrunedPaths(3)=-1
	PrunedPaths(4)=-1
	PrunedPaths(5)=-1
	PrunedPaths(6)=-1
	PrunedPaths(7)=-1
	PrunedPaths(8)=-1
	PrunedPaths(9)=-1
	PrunedPaths(10)=-1
	PrunedPaths(11)=-1
	PrunedPaths(12)=-1
	PrunedPaths(13)=-1
	PrunedPaths(14)=-1
	PrunedPaths(15)=-1
}
