class Tripler extends Programs;

function int Step(int Value)
{
	return Value * 3;
}
