// A texture that NotifyActor paints, in its RenderTexture.
class ScriptedTexture extends Texture
	native;

var Actor NotifyActor;
var() Texture SourceTexture;

native(472) final function DrawText(float X, float Y, string Text, Font Font);
native(473) final function DrawTile(float X, float Y, float XL, float YL, float U, float V, float UL, float VL, Texture Tex, bool bMasked);
native(474) final function DrawColoredText(float X, float Y, string Text, Font Font, color FontColor);
native(475) final function ReplaceTexture(Texture Tex);
native(476) static final function TextSize(string Text, out float XL, out float YL, Font Font);
