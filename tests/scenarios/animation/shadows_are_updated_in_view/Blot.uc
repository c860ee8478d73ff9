class Blot extends Decal;

var int Updates;

event Update(Actor L)
{
	Updates += int(L == None);
}
