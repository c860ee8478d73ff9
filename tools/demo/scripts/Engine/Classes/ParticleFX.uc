// An emitter of particles. The engine runs it from these fields, which may change at any time.
class ParticleFX extends Actor
	native;

// Each use draws Base plus a random part of Rand.
struct FloatParams { var() float Base, Rand; };
struct ColorParams { var() color Base, Rand; };

// One particle, for a script that steers it.
struct ParticleParams
{
	var vector Position, Velocity;
	var float Lifetime, Alpha;
	var color Color;
	var float Width, Length, DripTimer, SpinRate;
};

// Birth
var() FloatParams ParticlesPerSec; // With DIST_Uniform, the distance between particles.
var() enum EDistributionType { DIST_Random, DIST_Uniform, DIST_OwnerMesh } Distribution;
var() FloatParams SourceWidth, SourceHeight, SourceDepth;
var() FloatParams AngularSpreadWidth, AngularSpreadHeight; // In degrees.
var() FloatParams Speed;
var() FloatParams Lifetime; // Zero for no end.
var() Gesture Pattern;
var() FloatParams Period, Decay;
var() int ParticlesMax, ParticlesAlive; // Limits on all births and on the living; zero for none.
var() bool bEmit, bUpdate, bPrime, bSteadyState, bVelocityRelative, bShellOnly;

// Motion
var() vector Gravity, Attraction;
var() float GravityModifier, WindModifier, Damping, Chaos, ChaosDelay, Elasticity;
var() bool bSystemRelative, bWindPerParticle;

// Look. A delay is in seconds, and a grow period is a share of the lifetime.
var() enum EParticlePrimitive { PPRIM_Line, PPRIM_Billboard, PPRIM_Liquid, PPRIM_Shard, PPRIM_TriTube } RenderPrimitive;
var() Texture Textures[5], ColorPalette;
var() ColorParams ColorStart, ColorEnd;
var() FloatParams AlphaStart, AlphaEnd, SizeWidth, SizeLength, SizeEndScale, SpinRate, DripTime;
var() float ColorDelay, AlphaDelay, AlphaGrowPeriod, SizeDelay, SizeGrowPeriod;
var() float ParentBlend; // How far to blend toward the parent class's defaults.
var() float LOD;

// Kept by the engine
var int ParticlesEmitted;
var float Age, ElapsedTime, EmissionResidue;
var vector LastEmitLocation, LastUpdateLocation;
var rotator LastUpdateRotation;

native(431) final function int NumParticles();
native(432) final function bool AddParticle(int Id, vector Loc);
native(433) final function bool GetParticleParams(int Id, ParticleParams Params);
native(434) final function bool SetParticleParams(int Id, ParticleParams Params);
native(435) final function bool RecomputeDeltas(int Id);

// Stops emitting. The engine destroys it when the last particle has gone.
function Shutdown()
{
	ParticlesMax = ParticlesEmitted;
	if (ParticlesMax == 0)
		Destroy();
}

defaultproperties
{
	DrawType=DT_Particles
	Style=STY_Translucent
	bUnlit=True
	bDirectional=True
	Rotation=(Pitch=16384)
	ParticlesPerSec=(Base=15)
	SourceWidth=(Base=10)
	SourceHeight=(Base=10)
	AngularSpreadWidth=(Base=5)
	AngularSpreadHeight=(Base=5)
	Speed=(Base=50)
	Lifetime=(Base=1)
	bEmit=True
	RenderPrimitive=PPRIM_Billboard
	ColorStart=(Base=(R=255,G=128,B=64))
	ColorEnd=(Base=(R=255))
	AlphaStart=(Base=1)
	SizeWidth=(Base=8)
	SizeLength=(Base=8)
	SizeEndScale=(Base=1)
}
