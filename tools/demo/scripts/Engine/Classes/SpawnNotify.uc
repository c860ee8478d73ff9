// Is told of each new actor of ActorClass, and may put another in its place.
class SpawnNotify extends Actor
	native;

var class<Actor> ActorClass;
var SpawnNotify Next;

event PostBeginPlay()
{
	Next = Level.SpawnNotify;
	Level.SpawnNotify = self;
}

event Destroyed()
{
	local SpawnNotify Link;

	if (Level.SpawnNotify == self)
		Level.SpawnNotify = Next;
	for (Link = Level.SpawnNotify; Link != None; Link = Link.Next)
		if (Link.Next == self)
			Link.Next = Next;
}

event Actor SpawnNotification(Actor A)
{
	return A;
}

defaultproperties
{
	bHidden=True
	ActorClass=class'Actor'
}
