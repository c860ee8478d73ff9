// The root of every class: the basic structs, the operators and the functions that need no level.
class Object
	native
	noexport;

var native const Object Outer;
var native const int ObjectFlags;
var(Object) native const editconst name Name;
var(Object) native const editconst class Class;

// Flags for `new`.
const RF_Transactional = 0x00000001;
const RF_Public = 0x00000004;
const RF_Transient = 0x00004000;
const RF_NotForClient = 0x00100000;
const RF_NotForServer = 0x00200000;
const RF_NotForEdit = 0x00400000;

const MaxInt = 0x7fffffff;
const Pi = 3.14159265358979;

// Packages store a struct as its bare members, so their order is part of the file format.

struct Guid { var int A, B, C, D; };

// X is forward, Y right and Z up.
struct Vector { var() config float X, Y, Z; };

struct Plane extends Vector { var() config float W; };

// 65536 to a turn.
struct Rotator { var() config int Pitch, Yaw, Roll; };

struct Coords { var() config vector Origin, XAxis, YAxis, ZAxis; };

struct Scale
{
	var() config vector Scale;
	var() config float SheerRate;
	var() config enum ESheerAxis { SHEER_None, SHEER_XY, SHEER_XZ, SHEER_YX, SHEER_YZ, SHEER_ZX, SHEER_ZY } SheerAxis;
};

struct Color { var() config byte R, G, B, A; };

struct BoundingBox
{
	var vector Min, Max;
	var byte IsValid;
};

struct BoundingVolume extends BoundingBox { var plane Sphere; };

// Bools
native(129) static final preoperator bool ! (bool A);
native(130) static final operator(30) bool && (bool A, skip bool B);
native(131) static final operator(30) bool ^^ (bool A, bool B);
native(132) static final operator(32) bool || (bool A, skip bool B);
native(242) static final operator(24) bool == (bool A, bool B);
native(243) static final operator(26) bool != (bool A, bool B);

// Bytes
native(133) static final operator(34) byte *= (out byte A, byte B);
native(134) static final operator(34) byte /= (out byte A, byte B);
native(135) static final operator(34) byte += (out byte A, byte B);
native(136) static final operator(34) byte -= (out byte A, byte B);
native(137) static final preoperator byte ++ (out byte A);
native(138) static final preoperator byte -- (out byte A);
native(139) static final postoperator byte ++ (out byte A);
native(140) static final postoperator byte -- (out byte A);

// Ints
native(141) static final preoperator int ~ (int A);
native(143) static final preoperator int - (int A);
native(144) static final operator(16) int * (int A, int B);
native(145) static final operator(16) int / (int A, int B);
native(146) static final operator(20) int + (int A, int B);
native(147) static final operator(20) int - (int A, int B);
native(148) static final operator(22) int << (int A, int B);
native(149) static final operator(22) int >> (int A, int B);
native(150) static final operator(24) bool < (int A, int B);
native(151) static final operator(24) bool > (int A, int B);
native(152) static final operator(24) bool <= (int A, int B);
native(153) static final operator(24) bool >= (int A, int B);
native(154) static final operator(24) bool == (int A, int B);
native(155) static final operator(26) bool != (int A, int B);
native(156) static final operator(28) int & (int A, int B);
native(157) static final operator(28) int ^ (int A, int B);
native(158) static final operator(28) int | (int A, int B);
native(159) static final operator(34) int *= (out int A, float B);
native(160) static final operator(34) int /= (out int A, float B);
native(161) static final operator(34) int += (out int A, int B);
native(162) static final operator(34) int -= (out int A, int B);
native(163) static final preoperator int ++ (out int A);
native(164) static final preoperator int -- (out int A);
native(165) static final postoperator int ++ (out int A);
native(166) static final postoperator int -- (out int A);
native(167) static final function int Rand(int Max);
native(196) static final operator(22) int >>> (int A, int B);
native(249) static final function int Min(int A, int B);
native(250) static final function int Max(int A, int B);
native(251) static final function int Clamp(int V, int A, int B);

// Floats
native(169) static final preoperator float - (float A);
native(170) static final operator(12) float ** (float A, float B);
native(171) static final operator(16) float * (float A, float B);
native(172) static final operator(16) float / (float A, float B);
native(173) static final operator(18) float % (float A, float B);
native(174) static final operator(20) float + (float A, float B);
native(175) static final operator(20) float - (float A, float B);
native(176) static final operator(24) bool < (float A, float B);
native(177) static final operator(24) bool > (float A, float B);
native(178) static final operator(24) bool <= (float A, float B);
native(179) static final operator(24) bool >= (float A, float B);
native(180) static final operator(24) bool == (float A, float B);
native(181) static final operator(26) bool != (float A, float B);
native(182) static final operator(34) float *= (out float A, float B);
native(183) static final operator(34) float /= (out float A, float B);
native(184) static final operator(34) float += (out float A, float B);
native(185) static final operator(34) float -= (out float A, float B);
native(186) static final function float Abs(float A);
native(187) static final function float Sin(float A);
native(188) static final function float Cos(float A);
native(189) static final function float Tan(float A);
native(190) static final function float Atan(float A);
native(191) static final function float Exp(float A);
native(192) static final function float Loge(float A);
native(193) static final function float Sqrt(float A);
native(194) static final function float Square(float A);
native(195) static final function float FRand();
native(210) static final operator(24) bool ~= (float A, float B);
native(244) static final function float FMin(float A, float B);
native(245) static final function float FMax(float A, float B);
native(246) static final function float FClamp(float V, float A, float B);
native(247) static final function float Lerp(float Alpha, float A, float B);
native(248) static final function float Smerp(float Alpha, float A, float B);
native(1033) final function float RandRange(float Min, float Max);

// Strings
native(112) static final operator(40) string $ (coerce string A, coerce string B);
native(115) static final operator(24) bool < (string A, string B);
native(116) static final operator(24) bool > (string A, string B);
native(120) static final operator(24) bool <= (string A, string B);
native(121) static final operator(24) bool >= (string A, string B);
native(122) static final operator(24) bool == (string A, string B);
native(123) static final operator(26) bool != (string A, string B);
native(124) static final operator(24) bool ~= (string A, string B);
native(125) static final function int Len(coerce string S);
native(126) static final function int InStr(coerce string S, coerce string t);
native(127) static final function string Mid(coerce string S, int i, optional int j);
native(128) static final function string Left(coerce string S, int i);
native(168) static final operator(40) string @ (coerce string A, coerce string B);
native(234) static final function string Right(coerce string S, int i);
native(235) static final function string Caps(coerce string S);
native(236) static final function string Chr(int i);
native(237) static final function int Asc(string S);

// Vectors
native(211) static final preoperator vector - (vector A);
native(212) static final operator(16) vector * (vector A, float B);
native(213) static final operator(16) vector * (float A, vector B);
native(214) static final operator(16) vector / (vector A, float B);
native(215) static final operator(20) vector + (vector A, vector B);
native(216) static final operator(20) vector - (vector A, vector B);
native(217) static final operator(24) bool == (vector A, vector B);
native(218) static final operator(26) bool != (vector A, vector B);
native(219) static final operator(16) float Dot (vector A, vector B);
native(220) static final operator(16) vector Cross (vector A, vector B);
native(221) static final operator(34) vector *= (out vector A, float B);
native(222) static final operator(34) vector /= (out vector A, float B);
native(223) static final operator(34) vector += (out vector A, vector B);
native(224) static final operator(34) vector -= (out vector A, vector B);
native(225) static final function float VSize(vector A);
native(226) static final function vector Normal(vector A);
native(227) static final function Invert(out vector X, out vector Y, out vector Z);
native(252) static final function vector VRand();
native(275) static final operator(22) vector << (vector A, rotator B);
native(276) static final operator(22) vector >> (vector A, rotator B);
native(296) static final operator(16) vector * (vector A, vector B);
native(297) static final operator(34) vector *= (out vector A, vector B);
native(300) static final function vector MirrorVectorByNormal(vector Vect, vector Normal);

// Rotators
native(142) static final operator(24) bool == (rotator A, rotator B);
native(203) static final operator(26) bool != (rotator A, rotator B);
native(229) static final function GetAxes(rotator A, out vector X, out vector Y, out vector Z);
native(230) static final function GetUnAxes(rotator A, out vector X, out vector Y, out vector Z);
native(287) static final operator(16) rotator * (rotator A, float B);
native(288) static final operator(16) rotator * (float A, rotator B);
native(289) static final operator(16) rotator / (rotator A, float B);
native(290) static final operator(34) rotator *= (out rotator A, float B);
native(291) static final operator(34) rotator /= (out rotator A, float B);
native(316) static final operator(20) rotator + (rotator A, rotator B);
native(317) static final operator(20) rotator - (rotator A, rotator B);
native(318) static final operator(34) rotator += (out rotator A, rotator B);
native(319) static final operator(34) rotator -= (out rotator A, rotator B);
native(320) static final function rotator RotRand(optional bool bRoll);
native static final function rotator OrthoRotation(vector X, vector Y, vector Z);
native static final function rotator Normalize(rotator Rot);

// Names and objects
native(114) static final operator(24) bool == (Object A, Object B);
native(119) static final operator(26) bool != (Object A, Object B);
native(254) static final operator(24) bool == (name A, name B);
native(255) static final operator(26) bool != (name A, name B);
native(258) static final function bool ClassIsChildOf(class TestClass, class ParentClass);
native(303) final function bool IsA(name ClassName);
native final function string GetPropertyText(string PropName);
native final function SetPropertyText(string PropName, string PropValue);
native static final function name GetEnum(Object E, int i);
native static final function Object DynamicLoadObject(string ObjectName, class ObjectClass, optional bool MayFail);

// States
native(113) final function GotoState(optional name NewState, optional name Label);
native(117) final function Enable(name ProbeFunc);
native(118) final function Disable(name ProbeFunc);
native(281) final function bool IsInState(name TestState);
native(284) final function name GetStateName();

// The log, settings and translations
native(231) static final function Log(coerce string S, optional name Tag);
native(232) static final function Warn(coerce string S);
native(536) final function SaveConfig();
native static function string Localize(string SectionName, string KeyName, string PackageName);
native static final function StaticSaveConfig();
native static final function ResetConfig();
native static final function string GetLanguage();

// Unlike `vect`, takes any expressions.
static final function vector Vec(float X, float Y, float Z)
{
	local vector Result;

	Result.X = X;
	Result.Y = Y;
	Result.Z = Z;
	return Result;
}

// The length seen from above.
static final function float VSize2D(vector A)
{
	return Sqrt(A.X * A.X + A.Y * A.Y);
}

event BeginState();
event EndState();
