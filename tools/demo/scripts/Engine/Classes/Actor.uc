// Anything that is in a level.
class Actor extends Object
	abstract
	native;

enum EPhysics
{
	PHYS_None, PHYS_Walking, PHYS_Falling, PHYS_Swimming, PHYS_Flying, PHYS_Rotating, PHYS_Projectile,
	PHYS_Rolling, PHYS_Interpolating, PHYS_MovingBrush, PHYS_Spider, PHYS_Trailer
};
enum ENetRole { ROLE_None, ROLE_DumbProxy, ROLE_SimulatedProxy, ROLE_AutonomousProxy, ROLE_Authority };
enum ECollideType { CT_AlignedCylinder, CT_OrientedCylinder, CT_Box, CT_Shape };
enum EAnimType { AT_Replace, AT_Combine };
enum EDrawType
{
	DT_None, DT_Sprite, DT_Mesh, DT_Brush, DT_RopeSprite, DT_VerticalSprite, DT_Terraform, DT_SpriteAnimOnce,
	DT_Particles
};
enum ERenderStyle { STY_None, STY_Normal, STY_Masked, STY_Translucent, STY_Modulated };
enum ELightType
{
	LT_None, LT_Steady, LT_Pulse, LT_Blink, LT_Flicker, LT_Strobe, LT_BackdropLight, LT_SubtlePulse,
	LT_TexturePaletteOnce, LT_TexturePaletteLoop
};
enum ELightEffect
{
	LE_None, LE_TorchWaver, LE_FireWaver, LE_WateryShimmer, LE_Searchlight, LE_SlowWave, LE_FastWave,
	LE_CloudCast, LE_StaticSpot, LE_Shock, LE_Disco, LE_Warp, LE_Spotlight, LE_NonIncidence, LE_Shell,
	LE_OmniBumpMap, LE_Interference, LE_Cylinder, LE_Rotor, LE_Unused
};
enum ELightSource { LD_Point, LD_Plane, LD_Ambient };
enum ESoundSlot { SLOT_None, SLOT_Misc, SLOT_Pain, SLOT_Interact, SLOT_Ambient, SLOT_Talk, SLOT_Interface };
enum ESoundParam { SOUND_Volume, SOUND_Radius, SOUND_Pitch };
enum EMusicTransition { MTRAN_None, MTRAN_Instant, MTRAN_Segue, MTRAN_Fade, MTRAN_FastFade, MTRAN_SlowFade };
enum EObjectDetail { ObjectDetailVeryHigh, ObjectDetailHigh, ObjectDetailMedium, ObjectDetailLow, ObjectDetailVeryLow };
enum ETravelType { TRAVEL_Absolute, TRAVEL_Partial, TRAVEL_Relative };
enum EInputAction { IST_None, IST_Press, IST_Hold, IST_Release, IST_Axis };

// Numbered as Windows' virtual keys. The ini files use these names without `IK_`.
enum EInputKey
{
	IK_None, IK_LeftMouse, IK_RightMouse, IK_Cancel, IK_MiddleMouse, IK_Unknown05, IK_Unknown06, IK_Unknown07,
	IK_Backspace, IK_Tab, IK_Unknown0A, IK_Unknown0B, IK_Unknown0C, IK_Enter, IK_Unknown0E, IK_Unknown0F,
	IK_Shift, IK_Ctrl, IK_Alt, IK_Pause, IK_CapsLock, IK_Unknown15, IK_Unknown16, IK_Unknown17,
	IK_Unknown18, IK_Unknown19, IK_Unknown1A, IK_Escape, IK_Unknown1C, IK_Unknown1D, IK_Unknown1E, IK_Unknown1F,
	IK_Space, IK_PageUp, IK_PageDown, IK_End, IK_Home, IK_Left, IK_Up, IK_Right,
	IK_Down, IK_Select, IK_Print, IK_Execute, IK_PrintScrn, IK_Insert, IK_Delete, IK_Help,
	IK_0, IK_1, IK_2, IK_3, IK_4, IK_5, IK_6, IK_7,
	IK_8, IK_9, IK_Unknown3A, IK_Unknown3B, IK_Unknown3C, IK_Unknown3D, IK_Unknown3E, IK_Unknown3F,
	IK_Unknown40, IK_A, IK_B, IK_C, IK_D, IK_E, IK_F, IK_G,
	IK_H, IK_I, IK_J, IK_K, IK_L, IK_M, IK_N, IK_O,
	IK_P, IK_Q, IK_R, IK_S, IK_T, IK_U, IK_V, IK_W,
	IK_X, IK_Y, IK_Z, IK_Unknown5B, IK_Unknown5C, IK_Unknown5D, IK_Unknown5E, IK_Unknown5F,
	IK_NumPad0, IK_NumPad1, IK_NumPad2, IK_NumPad3, IK_NumPad4, IK_NumPad5, IK_NumPad6, IK_NumPad7,
	IK_NumPad8, IK_NumPad9, IK_GreyStar, IK_GreyPlus, IK_Separator, IK_GreyMinus, IK_NumPadPeriod, IK_GreySlash,
	IK_F1, IK_F2, IK_F3, IK_F4, IK_F5, IK_F6, IK_F7, IK_F8,
	IK_F9, IK_F10, IK_F11, IK_F12, IK_F13, IK_F14, IK_F15, IK_F16,
	IK_F17, IK_F18, IK_F19, IK_F20, IK_F21, IK_F22, IK_F23, IK_F24,
	IK_Unknown88, IK_Unknown89, IK_Unknown8A, IK_Unknown8B, IK_Unknown8C, IK_Unknown8D, IK_Unknown8E, IK_Unknown8F,
	IK_NumLock, IK_ScrollLock, IK_Unknown92, IK_Unknown93, IK_Unknown94, IK_Unknown95, IK_Unknown96, IK_Unknown97,
	IK_Unknown98, IK_Unknown99, IK_Unknown9A, IK_Unknown9B, IK_Unknown9C, IK_Unknown9D, IK_Unknown9E, IK_Unknown9F,
	IK_LShift, IK_RShift, IK_LControl, IK_RControl, IK_UnknownA4, IK_UnknownA5, IK_UnknownA6, IK_UnknownA7,
	IK_UnknownA8, IK_UnknownA9, IK_UnknownAA, IK_UnknownAB, IK_UnknownAC, IK_UnknownAD, IK_UnknownAE, IK_UnknownAF,
	IK_UnknownB0, IK_UnknownB1, IK_UnknownB2, IK_UnknownB3, IK_UnknownB4, IK_UnknownB5, IK_UnknownB6, IK_UnknownB7,
	IK_UnknownB8, IK_UnknownB9, IK_Semicolon, IK_Equals, IK_Comma, IK_Minus, IK_Period, IK_Slash,
	IK_Tilde, IK_UnknownC1, IK_UnknownC2, IK_UnknownC3, IK_UnknownC4, IK_UnknownC5, IK_UnknownC6, IK_UnknownC7,
	IK_Joy1, IK_Joy2, IK_Joy3, IK_Joy4, IK_Joy5, IK_Joy6, IK_Joy7, IK_Joy8,
	IK_Joy9, IK_Joy10, IK_Joy11, IK_Joy12, IK_Joy13, IK_Joy14, IK_Joy15, IK_Joy16,
	IK_UnknownD8, IK_UnknownD9, IK_UnknownDA, IK_LeftBracket, IK_Backslash, IK_RightBracket, IK_SingleQuote, IK_UnknownDF,
	IK_JoyX, IK_JoyY, IK_JoyZ, IK_JoyR, IK_MouseX, IK_MouseY, IK_MouseZ, IK_MouseW,
	IK_JoyU, IK_JoyV, IK_UnknownEA, IK_UnknownEB, IK_MouseWheelUp, IK_MouseWheelDown, IK_UnknownEE, IK_UnknownEF,
	IK_JoyPovUp, IK_JoyPovDown, IK_JoyPovLeft, IK_JoyPovRight, IK_UnknownF4, IK_UnknownF5, IK_Attn, IK_CrSel,
	IK_ExSel, IK_ErEof, IK_Play, IK_Zoom, IK_NoName, IK_PA1, IK_OEMClear
};

// Where a point lies in the level's BSP.
struct PointRegion
{
	var ZoneInfo Zone;
	var int iLeaf;
	var byte ZoneNumber;
};

// Life
var const LevelInfo Level;
var transient const Level XLevel;
var const Actor Owner;
var Pawn Instigator;
var Actor Target;
var Inventory Inventory; // The first of a chain.
var(Events) name Tag, Event;
var(Object) name InitialState, Group;
var(Advanced) const bool bStatic, bNoDelete, bAlwaysTick;
var(Advanced) bool bStasis, bForceStasis, bAlwaysRelevant, bCanTeleport, bHighDetail, bTravel;
var(Advanced) bool bCanMoveInSpecialPause;
var const bool bDeleteMe, bIsPawn, bIsMover;
var transient const bool bTicked;
var bool bScriptInitialized, bInSpecialPause, bTimerLoop;
var(Advanced) float LifeSpan; // Zero for no limit.
var float TimerRate;
var const float TimerCounter, LatentFloat;
var ENetRole Role, RemoteRole;
var(Advanced) byte eVulnerableToSpell; // The game gives the numbers their meaning; zero is none.
var(Advanced) float SizeModifier; // Scales the mark that aiming puts round it.

// Motion
var(Movement) const EPhysics Physics;
var(Movement) const vector Location;
var(Movement) const rotator Rotation;
var const vector OldLocation;
var(Movement) vector Velocity;
var vector Acceleration;
var const Actor Base;
var const byte StandingCount;
var(Movement) name AttachTag; // At the level's start it is based on the first actor with this Tag.
var const PointRegion Region;
var(Movement) float Mass, Buoyancy;
var(Movement) rotator RotationRate, DesiredRotation;
var(Movement) bool bMovable, bBounce, bRotateToDesired, bFixedRotationDir;
var bool bInterpolating, bJustTeleported, bTrailerSameRotation, bTrailerPrePivot;
var float PhysAlpha, PhysRate;
var(Movement) float IPSpeed; // Speed along a path; zero for the points' own.
var Actor PendingTouch;

// Collision. The sizes are half sizes.
var(Collision) const float CollisionRadius, CollisionWidth, CollisionHeight;
var(Collision) ECollideType CollideType;
var(Collision) const bool bCollideActors;
var(Collision) bool bCollideWorld, bCollideWhenPlacing, bBlockActors, bBlockPlayers, bProjTarget;
var const Actor Touching[4];

// Animation. AnimFrame runs from 0 to 1.
var(Display) name AnimSequence;
var(Display) float AnimFrame, AnimRate;
var float AnimLast, AnimMinRate, TweenRate, TweenAlpha;
var bool bAnimLoop, bAnimFinished, bAnimNotify, bAnimTransient, bAnimMove;
var(Display) bool bAnimByOwner;
var(Display) Animation SkelAnim;
var byte AnimBone;
var array<Actor> AuxAnims;

// Drawing
var(Display) EDrawType DrawType;
var(Display) ERenderStyle Style;
var(Display) Mesh Mesh;
var const export Model Brush;
var(Display) Texture Texture, Skin, MultiSkins[8];
var(Display) vector PrePivot;
var(Display) float DrawScale, ScaleGlow, Opacity, LODBias, SpriteProjForward, SpecularGlow;
var(Display) float VisibilityRadius, VisibilityHeight;
var(Display) byte AmbientGlow, Fatness, Wideness, SpecularWidth;
var(Display) bool bHidden, bUnlit, bNoSmooth, bMeshEnviroMap, bOwnerNoSee, bOnlyOwnerSee;
var(Display) bool bAlignBottom, bTwoSidedBias;
var bool bHiddenEd, bDirectional;
var Decal Shadow;

// Light. A saturation of 255 is white.
var(Lighting) ELightType LightType;
var(Lighting) ELightEffect LightEffect;
var(Lighting) ELightSource LightSource;
var(Lighting) byte LightBrightness, LightHue, LightSaturation, LightRadius, LightRadiusInner;
var(Lighting) byte LightPeriod, LightPhase, LightCone, VolumeBrightness, VolumeRadius, VolumeFog;
var(Lighting) bool bSpecialLit, bCorona, bDarkLight;
var bool bDynamicLight;

// Sound. A pitch of 64 is the recording's own.
var(Sound) Sound AmbientSound;
var(Sound) byte SoundRadius, SoundVolume, SoundPitch;
var(Sound) float TransientSoundVolume, TransientSoundRadius, TransientSoundPitch;

// Life and time
native(233) final function Error(coerce string S);
native(256) final latent function Sleep(float Seconds);
native(272) final function SetOwner(Actor NewOwner);
native(278) final function Actor Spawn(class<Actor> SpawnClass, optional Actor SpawnOwner, optional name SpawnTag, optional vector SpawnLocation, optional rotator SpawnRotation);
native(279) final function bool Destroy();
native(280) final function SetTimer(float NewTimerRate, bool bLoop);

// Moving
native(262) final function SetCollision(optional bool NewColActors, optional bool NewBlockActors, optional bool NewBlockPlayers);
native(266) final function bool Move(vector Delta);
native(267) final function bool SetLocation(vector NewLocation);
native(283) final function bool SetCollisionSize(float NewRadius, float NewHeight, optional float NewWidth);
native(286) final function BoundingBox GetWorldCollisionBox(optional bool bVisual);
native(298) final function SetBase(Actor NewBase);
native(299) final function bool SetRotation(rotator NewRotation);
native(301) final latent function FinishInterpolation();
native(3969) final function bool MoveSmooth(vector Delta);
native(3970) final function SetPhysics(EPhysics newPhysics);
native(3971) final function AutonomousPhysics(float DeltaSeconds);

// Looking about. A trace takes its end before its start.
native(277) final function Actor Trace(out vector HitLocation, out vector HitNormal, vector TraceEnd, optional vector TraceStart, optional bool bTraceActors, optional vector Extent);
native(285) final function Texture TraceTexture(vector TraceEnd, vector TraceStart, out int Flags, optional bool bTraceDecals);
native(304) final iterator function AllActors(class<Actor> BaseClass, out Actor Actor, optional name MatchTag);
native(305) final iterator function ChildActors(class<Actor> BaseClass, out Actor Actor);
native(306) final iterator function BasedActors(class<Actor> BaseClass, out Actor Actor);
native(307) final iterator function TouchingActors(class<Actor> BaseClass, out Actor Actor);
native(309) final iterator function TraceActors(class<Actor> BaseClass, out Actor Actor, out vector HitLoc, out vector HitNorm, vector End, optional vector Start, optional vector Extent);
native(310) final iterator function RadiusActors(class<Actor> BaseClass, out Actor Actor, float Radius, optional vector Loc);
native(311) final iterator function VisibleActors(class<Actor> BaseClass, out Actor Actor, optional float Radius, optional vector Loc);
native(312) final iterator function VisibleCollidingActors(class<Actor> BaseClass, out Actor Actor, optional float Radius, optional vector Loc, optional bool bIgnoreHidden);
native(532) final function bool PlayerCanSeeMe();
native(548) final function bool FastTrace(vector TraceEnd, optional vector TraceStart);

// Animating
native(257) final function vector BonePos(name Bone);
native(259) final function PlayAnim(name Sequence, optional float Rate, optional float TweenTime, optional EAnimType Type, optional name RootBone);
native(260) final function LoopAnim(name Sequence, optional float Rate, optional float TweenTime, optional float MinRate, optional EAnimType Type, optional name RootBone);
native(261) final latent function FinishAnim(optional name RootBone);
native(263) final function bool HasAnim(name Sequence);
native(265) final function Actor CreateAnimChannel(class NewClass, EAnimType Type, name RootBone, optional bool bTransient);
native(268) final function int BoneNumber(name Bone);
native(269) final function name BoneName(int Bone);
native(274) final function vector GetRenderExtent();
native(282) final function bool IsAnimating(optional name RootBone);
native(293) final function name GetAnimGroup(name Sequence);
native(294) final function TweenAnim(name Sequence, float Time);
native final function LinkSkelAnim(Animation Anim);

// Making sound
native(264) final function PlaySound(Sound Sound, optional ESoundSlot Slot, optional float Volume, optional bool bNoOverride, optional float Radius, optional float Pitch);
native(512) final function MakeNoise(float Loudness);
native(567) final function bool ModifySound(ESoundParam parameter, float value, optional Sound Sound, optional ESoundSlot Slot);
native(568) final function StopSound(optional Sound Sound, optional ESoundSlot Slot);
native final function PlayOwnedSound(Sound Sound, optional ESoundSlot Slot, optional float Volume, optional bool bNoOverride, optional float Radius, optional float Pitch);
native event DemoPlaySound(Sound Sound, optional ESoundSlot Slot, optional float Volume, optional bool bNoOverride, optional float Radius, optional float Pitch);
native final function float GetSoundDuration(Sound Sound);

// Colours
native(549) static final operator(20) color - (color A, color B);
native(550) static final operator(16) color * (float A, color B);
native(551) static final operator(20) color + (color A, color B);
native(552) static final operator(16) color * (color A, float B);

// Files and the world outside the level
native(321) final function Texture CreateTextureFromBMP(string name, string filename);
native(322) final function Texture CreateTextureFromScreenShot(Viewport vport);
native(323) final function bool SaveObjectAsFile(string dir, Object object);
native(324) final function bool LoadObjectAsFile(string dir, Object object);
native(325) final function bool SaveGameSaveInfo(string dir, Object object);
native(326) final function bool LoadGameSaveInfo(string dir, Object object);
native(327) final function bool IsOSVer2kOrXP();
native(539) final function string GetMapName(string NameEnding, string MapName, int Dir);
native(545) final function GetNextSkin(string Prefix, string CurrentSkin, int Dir, out string SkinName, out string SkinDesc);
native(547) final function string GetURLMap();
native(3972) final function bool SaveGameExists();
native function string ConsoleCommand(string Command);
native final function string GetNextInt(string ClassName, int Num);
native final function GetNextIntDesc(string ClassName, int Num, out string Entry, out string Description);
native final function bool GetCacheEntry(int Num, out string GUID, out string Filename);
native final function bool MoveCacheEntry(string GUID, optional string NewFilename);

// Sent in this order to a new actor. Those placed in a map get no Spawned.
event Spawned();
event PreBeginPlay();
event BeginPlay();
event PostBeginPlay();

simulated event SetInitialState()
{
	bScriptInitialized = true;
	if (InitialState == '')
		GotoState('Auto');
	else
		GotoState(InitialState);
}

event Destroyed();
event Expired();
event Tick(float DeltaTime);
event Timer();
event AnimEnd();
event GainedChild(Actor Other);
event LostChild(Actor Other);
event Attach(Actor Other);
event Detach(Actor Other);
event BaseChange();
event Touch(Actor Other);
event PostTouch(Actor Other);
event UnTouch(Actor Other);
event Bump(Actor Other);
event HitWall(vector HitNormal, Actor Wall);
event Landed(vector HitNormal);
event Falling();
event EndedRotation();
event ZoneChange(ZoneInfo NewZone);
event bool EncroachingOn(Actor Other); // True refuses the move.
event EncroachedBy(Actor Other);
event Actor SpecialHandling(Pawn Other);
event FinishedInterpolation(InterpolationPoint Other);
event TravelPreAccept();
event TravelPostAccept();
event RenderOverlays(Canvas Canvas);
event RenderTexture(ScriptedTexture Tex);

event FellOutOfWorld()
{
	SetPhysics(PHYS_None);
	Destroy();
}

// Sent by scripts, never by the engine.
event Trigger(Actor Other, Pawn EventInstigator);
event UnTrigger(Actor Other, Pawn EventInstigator);
event BeginEvent();
event EndEvent();
event TakeDamage(int Damage, Pawn EventInstigator, vector HitLocation, vector Momentum, name DamageType);
event KilledBy(Pawn EventInstigator);
event KillCredit(Actor Other);
event bool PreTeleport(Teleporter InTeleporter); // True refuses it.
event PostTeleport(Teleporter OutTeleporter);
event Targeted();

// Triggers every actor tagged EventName.
function TriggerEvent(name EventName, Actor Other, Pawn EventInstigator)
{
	local Actor Listener;

	if (EventName != '')
		foreach AllActors(class'Actor', Listener, EventName)
			Listener.Trigger(Other, EventInstigator);
}

function UnTriggerEvent(name EventName, Actor Other, Pawn EventInstigator)
{
	local Actor Listener;

	if (EventName != '')
		foreach AllActors(class'Actor', Listener, EventName)
			Listener.UnTrigger(Other, EventInstigator);
}

// Shows a line to every player.
function BroadcastMessage(coerce string Message)
{
	local Pawn Reader;

	for (Reader = Level.PawnList; Reader != None; Reader = Reader.nextPawn)
		Reader.ClientMessage(Message);
}

// Flies along the path that begins at First, and sends FinishedInterpolation at its end.
function InterpolationManager FollowPath(InterpolationPoint First)
{
	local InterpolationManager Manager;

	Manager = Spawn(class'InterpolationManager', self);
	Manager.Start(First);
	return Manager;
}

defaultproperties
{
	Role=ROLE_Authority
	RemoteRole=ROLE_DumbProxy
	bMovable=True
	bJustTeleported=True
	SizeModifier=1
	Mass=100
	CollisionRadius=22
	CollisionHeight=22
	DrawType=DT_Sprite
	Style=STY_Normal
	DrawScale=1
	ScaleGlow=1
	Opacity=1
	LODBias=1
	SpriteProjForward=32
	SpecularGlow=1
	SpecularWidth=170
	Fatness=128
	Wideness=128
	bAlignBottom=True
	SoundRadius=32
	SoundVolume=128
	SoundPitch=64
	TransientSoundVolume=1
	TransientSoundPitch=64
}
