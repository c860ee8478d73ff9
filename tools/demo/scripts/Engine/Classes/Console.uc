// Sees all input before the bindings do, and draws last. It outlives every level.
class Console extends Object
	transient
	native;

var Viewport Viewport;
var float FrameX, FrameY;
var bool bNoDrawWorld, bDrewWorld;
var float FadeoutTime, FadeinTime; // Around the loading screen.

var string TypedStr;
var string LastMessage;
var float MsgTime; // How much longer it is shown.

native function bool ConsoleCommand(coerce string S);
native function SaveTimeDemo(string S);
native function Font CreateNativeFont(string FontName, int Height);

event PreRender(Canvas C);
event NotifyLevelChange();
event VideoChange();
event DrawLevelInfo(Canvas C, string URL);

// True keeps the key from its binding.
event bool KeyEvent(EInputKey Key, EInputAction Action, float Delta)
{
	return false;
}

// Key is a character code here.
event bool KeyType(EInputKey Key)
{
	return false;
}

event Message(PlayerReplicationInfo Sender, coerce string Text, name Type)
{
	if (Viewport.Actor != None && Viewport.Actor.myHUD != None)
		Viewport.Actor.myHUD.Message(Sender, Text, Type);
	else
		AddString(Text);
}

event AddString(coerce string Text)
{
	LastMessage = Text;
	MsgTime = 4;
}

event Tick(float DeltaTime)
{
	MsgTime = FMax(MsgTime - DeltaTime, 0);
}

event PostRender(Canvas C)
{
	if (MsgTime > 0)
		DrawLine(C, LastMessage);
}

function DrawLine(Canvas C, string Text)
{
	C.Reset();
	C.Font = C.MedFont;
	C.SetPos(8, 8);
	if (C.Font != None)
		C.DrawText(Text);
}

// Begins a line of commands.
exec function Type()
{
	TypedStr = "";
	GotoState('Typing');
}

state Typing
{
	event bool KeyEvent(EInputKey Key, EInputAction Action, float Delta)
	{
		if (Action != IST_Press)
			return Action == IST_Axis;
		if (Key == IK_Backspace)
			TypedStr = Left(TypedStr, Len(TypedStr) - 1);
		else if (Key == IK_Enter || Key == IK_Escape)
		{
			GotoState('');
			if (Key == IK_Enter && TypedStr != "" && !ConsoleCommand(TypedStr))
				AddString("No such command:" @ TypedStr);
		}
		return true;
	}

	event bool KeyType(EInputKey Key)
	{
		if (Key >= 32)
			TypedStr = TypedStr $ Chr(Key);
		return true;
	}

	event PostRender(Canvas C)
	{
		DrawLine(C, ">" @ TypedStr $ "_");
	}
}

defaultproperties
{
	FadeoutTime=0.5
	FadeinTime=1
}
