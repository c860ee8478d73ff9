// Five small programs. `programs.lua` has the same in Lua, and both must give the same results.
class Programs extends Commandlet;

var int Count, Weight;
var Programs Next;

function int Integers()
{
	local int i, s;

	for (i = 0; i < 3000000; i++)
		s = (s * 31 + i) & 65535;
	return s;
}

// A damped orbit, which settles on the same circle in single and double precision.
function int Vectors()
{
	local int i;
	local vector At, Velocity, Pull;

	At = vect(100, 0, 0);
	for (i = 0; i < 300000; i++)
	{
		Pull = Normal(At) * (50.0 - VSize(At));
		Velocity = Velocity * 0.9 + Pull * 0.01 + (At Cross vect(0, 0, 1)) * 0.001;
		At += Velocity;
	}
	return int(Sqrt(At Dot At) + 0.5);
}

function int Step(int Value)
{
	return Value + 1;
}

function int Calls()
{
	local int i, s;
	local Programs A, B;

	A = new class'Programs';
	B = new class'Tripler';
	for (i = 0; i < 500000; i++)
		s = B.Step(A.Step(s)) & 65535;
	return s;
}

function int Fields()
{
	local int i;
	local Programs First, Node;

	First = new class'Programs';
	Node = First;
	for (i = 1; i < 100; i++)
	{
		Node.Next = new class'Programs';
		Node = Node.Next;
		Node.Weight = i;
	}
	Node.Next = First;
	for (i = 0; i < 1000000; i++)
	{
		Node.Count = (Node.Count + Node.Next.Weight) & 65535;
		Node = Node.Next;
	}
	return Node.Next.Count;
}

function int Strings()
{
	local int i, Total;
	local string Line;

	for (i = 0; i < 100000; i++)
	{
		Line = "key" $ i $ "=value" $ (i & 15);
		Total += Len(Caps(Mid(Line, InStr(Line, "=") + 1)));
		if (Left(Line, 4) == "key7")
			Total++;
	}
	return Total;
}
