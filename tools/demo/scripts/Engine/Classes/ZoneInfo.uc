// Gives the zone that it stands in its gravity, light, sound and dangers.
class ZoneInfo extends Info
	native;

var() name ZoneTag;
var() localized string ZoneName;
var() name ZonePlayerEvent; // Triggered while any player is inside.
var int ZonePlayerCount;

var() vector ZoneGravity, ZoneVelocity;
var() float ZoneGroundFriction, ZoneFluidFriction, ZoneTerminalVelocity;
var() bool bWaterZone, bPainZone, bKillZone, bFogZone, bBounceVelocity;
var() int DamagePerSec;
var() name DamageType;

var SkyZoneInfo SkyZone;
var(ZoneLight) byte AmbientBrightness, AmbientHue, AmbientSaturation;
var(ZoneLight) color FogColor;
var(ZoneLight) float FogDistance, TexUPanSpeed, TexVPanSpeed;
var(ZoneLight) Texture EnvironmentMap;
var(ZoneLight) plane ViewFog; // Added to the player's FlashFog.

var(Reverb) bool bReverbZone, bRaytraceReverb;
var(Reverb) float SpeedOfSound;
var(Reverb) int CutoffHz;
var(Reverb) byte MasterGain, Delay[6], Gain[6];

native(308) final iterator function ZoneActors(class<Actor> BaseClass, out Actor Actor);

event PreBeginPlay()
{
	LinkToSkybox();
}

// Prefers a sky made for the level of detail in use.
function LinkToSkybox()
{
	local SkyZoneInfo Sky;

	foreach AllActors(class'SkyZoneInfo', Sky)
		if (SkyZone == None || Sky.bHighDetail == Level.bHighDetailMode)
			SkyZone = Sky;
}

event ActorEntered(Actor Other)
{
	if (PlayerPawn(Other) != None && ++ZonePlayerCount == 1)
		TriggerEvent(ZonePlayerEvent, self, Pawn(Other));
}

event ActorLeaving(Actor Other)
{
	if (PlayerPawn(Other) != None && ZonePlayerCount > 0 && --ZonePlayerCount == 0)
		UnTriggerEvent(ZonePlayerEvent, self, Pawn(Other));
}

defaultproperties
{
	bStatic=True
	bNoDelete=True
	ZoneGravity=(Z=-512)
	ZoneGroundFriction=8
	ZoneFluidFriction=1.2
	ZoneTerminalVelocity=2500
	AmbientSaturation=255
	TexUPanSpeed=1
	TexVPanSpeed=1
	SpeedOfSound=8000
	CutoffHz=6000
	MasterGain=100
}
