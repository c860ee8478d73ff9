// Paints the board, and can be made a light.
class Painter extends Actor;

event PostBeginPlay()
{
	ScriptedTexture'Art.Board'.NotifyActor = self;
}

event RenderTexture(ScriptedTexture Tex)
{
	local float Width, Height;
	local color Blue;

	Blue.B = 255;
	Tex.DrawColoredText(2, 0, "AA", Font'Art.Block', Blue);
	Tex.TextSize("AA", Width, Height, Font'Art.Block');
	Tex.DrawTile(Width, Height, 4, 4, 63, 0, 1, 1, Tex.SourceTexture, false);
}

defaultproperties
{
	bHidden=True
	LightBrightness=255
	LightSaturation=255
	LightRadius=7
}
