// The link between a person and their pawn. The one at this machine is a Viewport.
class Player extends Object
	native;

// The values of SelectedCursor.
const IDC_ARROW = 0;
const IDC_SIZEALL = 1;
const IDC_SIZENESW = 2;
const IDC_SIZENS = 3;
const IDC_SIZENWSE = 4;
const IDC_SIZEWE = 5;
const IDC_WAIT = 6;

var transient const PlayerPawn Actor;
var transient const Console Console;

// Written by the engine
var transient const bool bWindowsMouseAvailable;
var transient const float WindowsMouseX, WindowsMouseY;

// Written by scripts
var bool bShowWindowsMouse, bSuspendPrecaching;
var byte SelectedCursor;
