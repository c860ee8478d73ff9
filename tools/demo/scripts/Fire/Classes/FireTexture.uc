// Heat that spreads from sparks, and cools.
class FireTexture extends FractalTexture
	native;

var(FirePaint) byte RenderHeat; // The lower it is, the sooner the fire cools.
var(FirePaint) bool bRising;
var(FirePaint) int SparksLimit;
var int NumSparks;
