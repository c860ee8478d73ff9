// The screen, for drawing in pixels. Each call draws at Org plus Cur, and Y runs downward.
class Canvas extends Object
	native;

var Font Font;
var byte Style; // An ERenderStyle.
var color DrawColor;
var float OrgX, OrgY, ClipX, ClipY, CurX, CurY, CurYL, SpaceX, SpaceY, Z;
var bool bCenter, bNoSmooth;
var const int SizeX, SizeY;
var const Viewport Viewport;
var Font SmallFont, MedFont, BigFont, LargeFont;

native(464) final function StrLen(coerce string String, out float XL, out float YL);
native(465) final function DrawText(coerce string Text, optional bool CR);
native(466) final function DrawTile(Texture Tex, float XL, float YL, float U, float V, float UL, float VL);
native(467) final function DrawActor(Actor A, bool WireFrame, optional bool ClearZ);
native(468) final function DrawTileClipped(Texture Tex, float XL, float YL, float U, float V, float UL, float VL);
native(469) final function DrawTextClipped(coerce string Text, optional bool bCheckHotKey);
native(470) final function TextSize(coerce string String, out float XL, out float YL);
native(471) final function DrawClippedActor(Actor A, bool WireFrame, int X, int Y, int XB, int YB, optional bool ClearZ);
native(480) final function DrawPortal(int X, int Y, int Width, int Height, Actor CamActor, vector CamLocation, rotator CamRotation, optional int FOV, optional bool ClearZ);

// Sent at the start of each frame.
event Reset()
{
	Font = default.Font;
	Style = default.Style;
	DrawColor = default.DrawColor;
	SetOrigin(0, 0);
	SetPos(0, 0);
	CurYL = 0;
	SpaceX = 0;
	SpaceY = 0;
	Z = default.Z;
	bCenter = false;
	bNoSmooth = false;
}

final function SetPos(float X, float Y)
{
	CurX = X;
	CurY = Y;
}

final function SetOrigin(float X, float Y)
{
	OrgX = X;
	OrgY = Y;
}

final function SetClip(float X, float Y)
{
	ClipX = X;
	ClipY = Y;
}

// The whole texture, stretched to a size.
final function DrawRect(Texture Tex, float Width, float Height)
{
	if (Tex != None)
		DrawTile(Tex, Width, Height, 0, 0, Tex.USize, Tex.VSize);
}

final function DrawIcon(Texture Tex, float Scale)
{
	if (Tex != None)
		DrawRect(Tex, Tex.USize * Scale, Tex.VSize * Scale);
}

defaultproperties
{
	Style=1
	DrawColor=(R=255,G=255,B=255)
	Z=1
}
