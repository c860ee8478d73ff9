// Ripples that spread from drops.
class WaterTexture extends FractalTexture
	abstract
	native;

// What the last four bytes mean depends on the type.
struct ADrop { var byte Type, Depth, X, Y, ByteA, ByteB, ByteC, ByteD; };

var(WaterPaint) byte WaveAmp;
var int NumDrops;
var ADrop Drops[256];
