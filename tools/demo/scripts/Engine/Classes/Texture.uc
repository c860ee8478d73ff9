// A picture for surfaces, meshes and the canvas.
class Texture extends Bitmap
	safereplace
	native;

// The editor's mark for a patrol point. Compiled games refer to it.
#exec TEXTURE IMPORT NAME=S_Flag FILE=Textures/Flag.png MIPS=OFF FLAGS=2

enum EFootstepSound
{
	FOOTSTEP_Stone, FOOTSTEP_Rug, FOOTSTEP_Wood, FOOTSTEP_cave, FOOTSTEP_cloud, FOOTSTEP_wet, FOOTSTEP_grass,
	FOOTSTEP_metal
};

var(Texture) Texture DetailTexture, MacroTexture;
var(Texture) float Diffuse, Specular, Alpha, DrawScale, Friction, MipMult;
var(Texture) EFootstepSound FootstepSound;

// One for each bit of the poly flags, lowest first.
var(Surface) bool bInvisible, bMasked, bTransparent, bNotSolid, bEnvironment, bSemisolid, bModulate, bFakeBackdrop;
var(Surface) bool bTwoSided, bAutoUPan, bAutoVPan, bNoSmooth, bBigWavy, bSmallWavy, bWaterWavy, bLowShadowDetail;
var(Surface) bool bNoMerge, bCloudWavy, bDirtyShadows, bHighLedge, bSpecialLit, bGouraud, bUnlit, bHighShadowDetail;
var(Surface) bool bMemorized, bSelected, bPortal, bMirrored;

var bool bRealtime, bParametric, bHasComp;
var ETextureFormat CompFormat;

var(Animation) Texture AnimNext;
var(Animation) byte PrimeCount;
var(Animation) float MinFrameRate, MaxFrameRate;

defaultproperties
{
	Diffuse=1
	Specular=1
	DrawScale=1
	Friction=1
	MipMult=1
}
