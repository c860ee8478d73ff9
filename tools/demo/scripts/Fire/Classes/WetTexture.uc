// A picture seen through ripples.
class WetTexture extends WaterTexture
	native;

var(WaterPaint) Texture SourceTexture;
