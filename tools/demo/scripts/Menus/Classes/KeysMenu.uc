// Binds keys. Choosing an action waits for a key, which is added to it, or taken away if it is there already.
class KeysMenu extends Menu;

const Actions = 9;

var localized string Prompt, Advice;
var string Aliases[9], Keys[9];
var bool bListening;

function Refresh()
{
	local int Row, Code;
	local string KeyName, Binding;

	for (Row = 0; Row < Actions; Row++)
		Keys[Row] = "";
	for (Code = 1; Code < 255; Code++)
	{
		KeyName = Desk.Ask("KEYNAME" @ Code);
		Binding = Desk.Ask("KEYBINDING" @ KeyName);
		for (Row = 0; Row < Actions; Row++)
			if (Binding ~= Aliases[Row])
				Keys[Row] = Keys[Row] $ ", " $ Desk.KeyLabel(KeyName);
	}
}

function Choose(int Row)
{
	if (Row == Actions)
		Back();
	else
		bListening = true;
}

function Hover()
{
	if (!bListening)
		Super.Hover();
}

function KeyPressed(Actor.EInputKey Key)
{
	local string KeyName;

	if (!bListening)
	{
		Super.KeyPressed(Key);
		return;
	}
	bListening = false;
	if (Desk.IsMenuKey(Key))
		return;
	KeyName = Desk.Ask("KEYNAME" @ int(Key));
	if (Desk.Ask("KEYBINDING" @ KeyName) ~= Aliases[Selected])
		Desk.Ask("SET Input" @ KeyName);
	else
		Desk.Ask("SET Input" @ KeyName @ Aliases[Selected]);
	Refresh();
}

function DrawRow(Canvas C, int Row, float Y)
{
	Write(C, Font'Lettering.Body', Labels[Row], LeftEdge() + 16, Y, 0);
	if (bListening && Row == Selected)
		Write(C, Font'Lettering.Small', Prompt, LeftEdge() + Width - 12, Y, 1);
	else if (Row < Actions)
		Write(C, Font'Lettering.Small', Mid(Keys[Row], 2), LeftEdge() + Width - 12, Y, 1);
}

function Draw(Canvas C)
{
	Super.Draw(C);
	WriteParagraph(C, Advice, 428);
}

defaultproperties
{
	Rows=10
	Width=580
	Top=96
	RowHeight=32
	Aliases(0)="MoveForward"
	Aliases(1)="MoveBackward"
	Aliases(2)="TurnLeft"
	Aliases(3)="TurnRight"
	Aliases(4)="StrafeLeft"
	Aliases(5)="StrafeRight"
	Aliases(6)="Jump"
	Aliases(7)="AltFire"
	Aliases(8)="Walking"
}
