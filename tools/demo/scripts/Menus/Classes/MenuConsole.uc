// Shows the menus, and gives them the keys, the mouse and the gamepad while one is open.
class MenuConsole extends SchoolConsole;

const TitleMap = "Startup";
const FirstMap = "Castle";

var Menu Page; // None while the game is played.
var bool bNewLevel, bHoldsPause;
var float MouseX, MouseY;

function Menu Open(class<Menu> Kind)
{
	local Menu Opened;

	Opened = new(self) Kind;
	Opened.Desk = self;
	Opened.Parent = Page;
	Opened.Refresh();
	Page = Opened;
	Viewport.bShowWindowsMouse = true;
	GotoState('InMenu');
	return Opened;
}

function CloseAll()
{
	Page = None;
	bHoldsPause = false;
	Viewport.bShowWindowsMouse = false;
	Viewport.Actor.Level.Pauser = "";
	GotoState('');
}

function OpenOverGame(class<Menu> Kind)
{
	Viewport.Actor.Level.Game.SetPause(true, Viewport.Actor);
	bHoldsPause = true;
	Open(Kind);
}

function ShowEnding()
{
	Pupil(Viewport.Actor).Hud().bOff = true;
	Open(class'EndingMenu');
}

function NewGame(int NewSlot)
{
	CloseAll();
	Slot = NewSlot;
	bSlotIsOurs = false;
	ChangeLevel(FirstMap, false);
}

function QuitToTitle()
{
	CloseAll();
	ChangeLevel(TitleMap, false);
}

function bool IsAtTitle()
{
	return InStr(Caps(Viewport.Actor.Level.GetLocalURL()), Caps(TitleMap)) >= 0 && Pupil(Viewport.Actor) == None;
}

event NotifyLevelChange()
{
	Super.NotifyLevelChange();
	bNewLevel = true;
}

// Any other map than the title's is played at once.
event Tick(float DeltaTime)
{
	Super.Tick(DeltaTime);
	if (!bNewLevel)
		return;
	bNewLevel = false;
	if (Page != None)
		CloseAll();
	if (IsAtTitle())
		Open(class'TitleMenu');
}

event DrawLevelInfo(Canvas C, string URL)
{
	C.Reset();
	C.Font = Font'Lettering.Heading';
	C.bCenter = true;
	C.SetPos(C.SizeX / 2, C.SizeY / 2 - 32);
	if (Left(Word("Levels", MapOf(URL)), 2) != "<?")
		C.DrawText(Word("Levels", MapOf(URL)));
}

function DrawLine(Canvas C, string Text)
{
	C.Reset();
	C.Font = Font'Lettering.Small';
	C.SetPos(8, C.SizeY - 80);
	C.DrawText(Text);
}

static function bool IsMenuKey(EInputKey Key)
{
	return Key == IK_Escape || Key == IK_Joy8;
}

event bool KeyEvent(EInputKey Key, EInputAction Action, float Delta)
{
	if (!IsMenuKey(Key) || Action != IST_Press)
		return false;
	OpenOverGame(class'PauseMenu');
	return true;
}

state InMenu
{
	event bool KeyEvent(EInputKey Key, EInputAction Action, float Delta)
	{
		if (Action == IST_Press)
			Page.KeyPressed(Key);
		else if (Action == IST_Release && Key == IK_LeftMouse)
			Page.bDragging = false;
		else if (Action == IST_Axis && !Viewport.bWindowsMouseAvailable)
		{
			if (Key == IK_MouseX)
				PointAt(MouseX + Delta, MouseY);
			else if (Key == IK_MouseY)
				PointAt(MouseX, MouseY - Delta);
		}
		return true;
	}

	event Tick(float DeltaTime)
	{
		Global.Tick(DeltaTime);
		if (Page != None)
			FollowPointer();
		// The engine lifts the pause to load a game, which may then fail.
		if (bHoldsPause)
			Viewport.Actor.Level.Game.SetPause(true, Viewport.Actor);
	}

	// The HUD is not drawn under a menu.
	event Message(PlayerReplicationInfo Sender, coerce string Text, name Type)
	{
		AddString(Text);
	}

	event PostRender(Canvas C)
	{
		C.Reset();
		Page.Draw(C);
		Global.PostRender(C);
		if (Viewport.bWindowsMouseAvailable || MouseX + MouseY == 0)
			return;
		C.Reset();
		C.SetPos(MouseX, MouseY);
		C.DrawIcon(Texture'MenuArt.Pointer', 1);
	}
}

// A pointer at rest leaves the choice to the keys.
function FollowPointer()
{
	if (!Viewport.bWindowsMouseAvailable)
		return;
	if (Viewport.WindowsMouseX != MouseX || Viewport.WindowsMouseY != MouseY)
	{
		MouseX = Viewport.WindowsMouseX;
		MouseY = Viewport.WindowsMouseY;
		Page.Hover();
	}
}

function PointAt(float X, float Y)
{
	MouseX = FClamp(X, 0, FrameX - 1);
	MouseY = FClamp(Y, 0, FrameY - 1);
	Page.Hover();
}

defaultproperties
{
	bNewLevel=True
}
