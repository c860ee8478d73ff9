// The console.
class Desk extends Console;

var int Ticks, LevelChanges, VideoChanges, Wheel, Presses;
var bool bLesson;
var string Order, Typed, Title, Said;
var Actor Held;
var Note Note;
var Font Made;

event Tick(float DeltaTime) { Ticks++; Order = "Tick"; }
event PreRender(Canvas C) { Order = Order @ "Console.PreRender"; }
event NotifyLevelChange() { LevelChanges++; }
event VideoChange() { VideoChanges++; }
event Message(PlayerReplicationInfo Sender, coerce string Text, name Type) { Said = Text; }
event bool KeyType(EInputKey Key) { Typed = Typed $ Chr(Key); }

event PostRender(Canvas C)
{
	Order = Order @ "Console.PostRender";
	if (bNoDrawWorld)
		C.DrawRect(Texture'Art.Slate', 8, 8);
}

event bool KeyEvent(EInputKey Key, EInputAction Action, float Delta)
{
	if (Key == IK_MouseW)
		Wheel += Delta;
	if (Action == IST_Press)
		Presses++;
	return Key == IK_Escape;
}

event DrawLevelInfo(Canvas C, string URL)
{
	Title = URL;
	if (bLesson)
		C.DrawRect(Texture'Art.Slate', 8, 8);
}

exec function Sulk() { GotoState('Sulking'); }

state Sulking
{
	event Tick(float DeltaTime) { Order = "Sulk"; }
}

defaultproperties
{
	FadeoutTime=0
}
