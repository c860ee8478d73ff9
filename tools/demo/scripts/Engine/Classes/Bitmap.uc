// The size and format of a picture.
class Bitmap extends Object
	abstract
	native;

enum ETextureFormat { TEXF_P8, TEXF_RGBA7, TEXF_RGB16, TEXF_DXT1, TEXF_RGB8, TEXF_RGBA8 };

var const ETextureFormat Format;
var(Texture) Palette Palette;
var const byte UBits, VBits;
var const int USize, VSize;
var(Texture) const int UClamp, VClamp;
var const color MipZero, MaxColor;
