// The game of the `growth` benchmark. Each function takes the size, and does work in proportion to it. It leaves a
// count in `Result` that should be that size.
class Growth extends GameInfo;

var array<Actor> Things;
var Actor Hub;
var Extra Seeker;
var array<int> Numbers;
var Link Chain;
var string Text;
var int Result;

function vector Spot(int Index, int Size)
{
	local int Side;

	Side = Sqrt(Size) + 1;
	return vect(64, 0, 0) * (Index % Side - Side / 2) + vect(0, 64, 0) * (Index / Side - Side / 2) + vect(0, 0, 64);
}

function Place(class<Actor> Kind, int Size)
{
	local int i, Count;

	for (i = 0; i < Size; i++)
	{
		Things[i] = Spawn(Kind, , , Spot(i, Size));
		if (Things[i] != None)
			Count++;
	}
	Result = Count;
}

exec function Scatter(int Size)
{
	Hub = Spawn(class'Prop', , , vect(0, 0, 512));
	Seeker = Spawn(class'Extra', , , vect(0, 0, 256));
	Place(class'Prop', Size);
}

exec function Crowd(int Size)
{
	Place(class'Extra', Size);
}

exec function Row(int Size)
{
	local int i;

	for (i = 0; i < Size; i++)
		Spawn(class'Prop', , , vect(0, 0, 64) + vect(1, 0, 0) * (i + 32));
	Result = i;
}

exec function Adopt(int Size)
{
	local int i;

	for (i = 0; i < Size; i++)
	{
		Things[i].SetOwner(Hub);
		Things[i].SetBase(Hub);
	}
	Result = i;
}

exec function Family(int Size)
{
	Scatter(Size);
	Adopt(Size);
}

// Each even actor owns and carries the next.
exec function Pairs(int Size)
{
	local int i;

	Scatter(Size);
	for (i = 0; i < Size; i += 2)
	{
		Things[i + 1].SetOwner(Things[i]);
		Things[i + 1].SetBase(Things[i]);
	}
	Result = i;
}

exec function Pathfinder(int Size)
{
	Seeker = Spawn(class'Extra', , , Spot(0, Size));
	Result = Size;
}

exec function Nothing(int Size)
{
	Result = Size;
}

exec function All(int Size)
{
	local Prop Found;
	local int Count;

	foreach AllActors(class'Prop', Found)
		Count++;
	Result = Count - 1;
}

exec function InZone(int Size)
{
	local Prop Found;
	local int Count;

	foreach Hub.Region.Zone.ZoneActors(class'Prop', Found)
		Count++;
	Result = Count - 1;
}

exec function InRadius(int Size)
{
	local Prop Found;
	local int Count;

	foreach RadiusActors(class'Prop', Found, 20000, Hub.Location)
		Count++;
	Result = Count - 1;
}

exec function Visible(int Size)
{
	local Prop Found;
	local int Count;

	foreach VisibleActors(class'Prop', Found, 20000, Hub.Location)
		Count++;
	Result = Count - 1;
}

exec function VisibleColliding(int Size)
{
	local Prop Found;
	local int Count;

	foreach VisibleCollidingActors(class'Prop', Found, 20000, Hub.Location)
		Count++;
	Result = Count - 1;
}

exec function EachVisibleColliding(int Size)
{
	local Prop Found;
	local int i, Count;

	for (i = 0; i < Size; i++)
		foreach VisibleCollidingActors(class'Prop', Found, 32, Things[i].Location)
			Count++;
	Result = Count;
}

exec function Children(int Size)
{
	local Prop Found;
	local int Count;

	foreach Hub.ChildActors(class'Prop', Found)
		Count++;
	Result = Count;
}

exec function EachChildren(int Size)
{
	local Prop Found;
	local int i, Count;

	for (i = 0; i < Size; i++)
		foreach Things[i].ChildActors(class'Prop', Found)
			Count += 2;
	Result = Count;
}

exec function Riders(int Size)
{
	local Prop Found;
	local int Count;

	foreach Hub.BasedActors(class'Prop', Found)
		Count++;
	Result = Count;
}

exec function EachRiders(int Size)
{
	local Prop Found;
	local int i, Count;

	for (i = 0; i < Size; i++)
		foreach Things[i].BasedActors(class'Prop', Found)
			Count += 2;
	Result = Count;
}

exec function EachTouching(int Size)
{
	local Prop Found;
	local int i, Count;

	for (i = 0; i < Size; i++)
	{
		Things[i].Move(vect(0, 0, 1));
		if (i % 2 == 1)
			Things[i].Move(Things[i - 1].Location - Things[i].Location);
	}
	for (i = 0; i < Size; i++)
		foreach Things[i].TouchingActors(class'Prop', Found)
			Count++;
	Result = Count;
}

exec function Along(int Size)
{
	local Actor Found;
	local vector At, Facing;
	local int Count;

	foreach TraceActors(class'Prop', Found, At, Facing, vect(30000, 0, 64), vect(0, 0, 64))
		if (Prop(Found) != None)
			Count++;
	Result = Count;
}

exec function EachTrace(int Size)
{
	local vector At, Facing;
	local int i, Count;

	for (i = 0; i < Size; i++)
		if (Trace(At, Facing, Things[i].Location, Things[i].Location + vect(0, 0, 64), true) == Things[i])
			Count++;
	Result = Count;
}

exec function EachFastTrace(int Size)
{
	local int i, Count;

	for (i = 0; i < Size; i++)
		if (FastTrace(Things[i].Location, Hub.Location))
			Count++;
	Result = Count;
}

exec function Route(int Size)
{
	local NavigationPoint Point;
	local int Count;

	Seeker.FindPathTo(Spot(Size - 1, Size));
	foreach AllActors(class'PathNode', Point)
		if (Point.visitedWeight < 10000000)
			Count++;
	Result = Count;
}

exec function Wander(int Size)
{
	Result = Size * int(Seeker.FindRandomDest() != None);
}

exec function Pick(int Size)
{
	local float Aim, Distance;

	Result = Size * int(Pawn(Things[Size / 2]).PickTarget(Aim, Distance, vect(0, 1, 0), Things[Size / 2].Location) != None);
}

exec function PickAny(int Size)
{
	local float Aim, Distance;

	Result = Size * int(Seeker.PickAnyTarget(Aim, Distance, vect(0, 0, -1), Seeker.Location) != None);
}

exec function Shout(int Size)
{
	local int i, Count;

	Things[0].Instigator = Pawn(Things[0]);
	Things[0].MakeNoise(1000);
	for (i = 1; i < Size; i++)
		Count += Extra(Things[i]).Heard;
	Result = Count + 1;
}

exec function DestroyAll(int Size)
{
	local int i, Count;

	for (i = 0; i < Size; i++)
		Count += int(Things[i].Destroy());
	Result = Count;
}

exec function DestroyHub(int Size)
{
	Hub.Destroy();
	Result = Size * int(Things[Size - 1].Owner == None);
}

exec function Carry(int Size)
{
	Hub.Move(vect(0, 0, 8));
	Result = Size * int(Things[Size - 1].Location.Z > 64);
}

exec function Ruins(int Size)
{
	Scatter(Size);
	DestroyAll(Size / 2);
	Result *= 2;
}

exec function Fill(int Size)
{
	local int i, Count;

	for (i = 0; i < Size; i++)
		Numbers[i] = 1;
	for (i = 0; i < Size; i++)
		Count += Numbers[i];
	Result = Count;
}

exec function Append(int Size)
{
	local int i;

	for (i = 0; i < Size; i++)
		Text = Text $ (i & 7);
	Result = Len(Text);
}

exec function AppendByTurns(int Size)
{
	local string Other;
	local int i;

	for (i = 0; i < Size; i++)
	{
		Text = Text $ "a";
		Other = Other $ "b";
	}
	Result = Len(Other);
}

exec function LongText(int Size)
{
	for (Text = "x"; Len(Text) < Size; Text = Text $ Text);
	Text = Left(Text, Size);
	Result = Len(Text);
}

exec function Consume(int Size)
{
	local int Count;

	for (Count = 0; Text != ""; Count++)
		Text = Mid(Text, 1);
	Result = Count;
}

exec function Allocate(int Size)
{
	local Link Added;
	local int i;

	for (i = 0; i < Size; i++)
	{
		Added = new class'Link';
		Added.Next = Chain;
		Added.Label = "link" $ i;
		Chain = Added;
	}
	Result = i;
}
