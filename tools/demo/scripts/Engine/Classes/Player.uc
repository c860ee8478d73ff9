// The link between a person and their pawn. The one at this machine is a Viewport.
class Player extends Object
	native;

var transient const PlayerPawn Actor;
var transient const Console Console;

// Written by the engine
var transient const bool bWindowsMouseAvailable;
var transient const float WindowsMouseX, WindowsMouseY;

// Written by scripts
var bool bShowWindowsMouse, bSuspendPrecaching;
var byte SelectedCursor;
