// An actor that moves by its own will.
class Pawn extends Actor
	abstract
	native;

var const Pawn nextPawn; // In Level.PawnList.
var bool bIsPlayer, bIsHuman, bBehindView;
var() travel int Health;
var travel Weapon Weapon;
var PlayerReplicationInfo PlayerReplicationInfo;

// Where the mesh holds its weapon, in the world. The engine writes these.
var vector WeaponLoc;
var rotator WeaponRot;

// What it can do
var(Movement) float GroundSpeed, WaterSpeed, AirSpeed, AccelRate, JumpZ, AirControl;
var(Movement) float MaxStepHeight, MaxMountHeight, MaxDesiredSpeed, MinHitWall;
var(Movement) bool bCanJump, bCanWalk, bCanSwim, bCanFly, bCanStrafe, bCanOpenDoors, bCanDoSpecial;
var(Movement) bool bAvoidLedges, bStopAtLedges, bAdvancedTactics;
var(Combat) float MeleeRange;

// The move under way
var vector Destination, Focus;
var Actor MoveTarget, FaceTarget, SpecialGoal;
var float MoveTimer, DesiredSpeed, SpecialPause;
var const float AvgPhysicsTime;
var bool bIsWalking, bReducedSpeed, bFromWall, bHitSlopedWall, bJustLanded;
var NavigationPoint RouteCache[16];
var const PointRegion FootRegion, HeadRegion;
var float PainTime, SpeechTime;

// Senses
var rotator ViewRotation;
var() float BaseEyeHeight, FovAngle;
var float EyeHeight;
var(AI) float SightRadius, PeripheralVision, HearingThreshold, Skill;
var(AI) byte Visibility;
var float Alertness, Stimulus, SightCounter, LastSeenTime;
var vector LastSeenPos, LastSeeingPos;
var Pawn Enemy;

// The last two noises that it made
var const vector noise1spot, noise2spot;
var const float noise1time, noise2time, noise1loudness, noise2loudness;
var const Pawn noise1other, noise2other;

var input byte bZoom, bRun, bLook, bDuck, bSnapLevel, bStrafe, bFire, bAltFire, bFreeLook;
var input byte bExtra0, bExtra1, bExtra2, bExtra3;

// Moves that state code waits for
native(500) final latent function MoveTo(vector NewDestination, optional float speed);
native(502) final latent function MoveToward(Actor NewTarget, optional float speed);
native(504) final latent function StrafeTo(vector NewDestination, vector NewFocus);
native(506) final latent function StrafeFacing(vector NewDestination, Actor NewTarget);
native(508) final latent function TurnTo(vector NewFocus);
native(510) final latent function TurnToward(Actor NewTarget);
native(527) final latent function WaitForLanding();
native function StopWaiting();

// Finding the way
native(517) final function Actor FindPathToward(Actor anActor, optional bool bSinglePath, optional bool bClearPaths);
native(518) final function Actor FindPathTo(vector aPoint, optional bool bSinglePath, optional bool bClearPaths);
native(520) final function bool actorReachable(Actor anActor);
native(521) final function bool pointReachable(vector aPoint);
native(522) final function ClearPaths();
native(523) final function vector EAdjustJump();
native(524) final function int FindStairRotation(float DeltaTime);
native(525) final function NavigationPoint FindRandomDest(optional bool bClearPaths);
native(526) final function bool PickWallAdjust();
native(540) final function Actor FindBestInventoryPath(out float MinWeight, bool bPredictRespawns);
native(553) final function NavigationPoint FindPath(Actor startPoint, name DestClass);

// Seeing and aiming
native(514) final function bool LineOfSightTo(Actor Other);
native(531) final function Pawn PickTarget(out float bestAim, out float bestDist, vector FireDir, vector projStart);
native(533) final function bool CanSee(Actor Other);
native(534) final function Actor PickAnyTarget(out float bestAim, out float bestDist, vector FireDir, vector projStart);

// Bookkeeping
native(529) final function AddPawn();
native(530) final function RemovePawn();
native static final function bool CheckValidSkinPackage(string SkinPack, string MeshName);
native event ClientHearSound(Actor Actor, int Id, Sound S, vector SoundLocation, vector Parameters);

event SeePlayer(Actor Seen);
event EnemyNotVisible();
event HearNoise(float Loudness, Actor NoiseMaker);
event MayFall();
event LongFall();
event Mount(vector Delta);
event AlterDestination();
event UpdateTactics(float DeltaTime);
event UpdateEyeHeight(float DeltaTime);
event HeadZoneChange(ZoneInfo NewHeadZone);
event SpeechTimer();
event ClientMessage(coerce string S, optional name Type, optional bool bBeep);

event PreBeginPlay()
{
	AddPawn();
	Instigator = self;
	DesiredRotation = Rotation;
	EyeHeight = BaseEyeHeight;
}

event PostBeginPlay()
{
	ViewRotation = Rotation;
}

event Destroyed()
{
	local Inventory Item;

	RemovePawn();
	while (Inventory != None)
	{
		Item = Inventory;
		DeleteInventory(Item);
		Item.Destroy();
	}
}

// FootRegion is still the old one here.
event FootZoneChange(ZoneInfo NewFootZone)
{
	if (!NewFootZone.bPainZone)
		PainTime = -1.0;
	else if (PainTime <= 0.0)
		PainTime = 0.01;
}

event PainTimer()
{
	if (Health > 0 && FootRegion.Zone.bPainZone)
	{
		PainTime = 1.0;
		TakeDamage(FootRegion.Zone.DamagePerSec, None, Location, vect(0, 0, 0), FootRegion.Zone.DamageType);
	}
}

event TakeDamage(int Damage, Pawn InstigatedBy, vector HitLocation, vector Momentum, name DamageType)
{
	if (Health <= 0)
		return;
	AddVelocity(Momentum / Mass);
	Health -= Damage;
	if (Health <= 0)
		Died(InstigatedBy, DamageType, HitLocation);
}

event FellOutOfWorld()
{
	SetPhysics(PHYS_None);
	KilledBy(None);
}

event KilledBy(Pawn EventInstigator)
{
	Health = 0;
	Died(EventInstigator, 'Killed', Location);
}

function Died(Pawn Killer, name DamageType, vector HitLocation)
{
	TriggerEvent(Event, self, Killer);
	Destroy();
}

// A push upward takes a walker off the ground.
function AddVelocity(vector Push)
{
	if (Physics == PHYS_Walking && Push.Z > 0)
		SetPhysics(PHYS_Falling);
	Velocity += Push;
}

// The direction in which to send something that flies straight.
function rotator AdjustAim(float ProjSpeed, vector ProjStart, int AimError, bool bLeadTarget, bool bWarnTarget)
{
	return ViewRotation;
}

// The same for something thrown.
function rotator AdjustToss(float ProjSpeed, vector ProjStart, int AimError, bool bLeadTarget, bool bWarnTarget)
{
	return ViewRotation;
}

function Inventory FindInventoryType(class DesiredClass)
{
	local Inventory Item;

	Item = Inventory;
	while (Item != None && Item.Class != DesiredClass)
		Item = Item.Inventory;
	return Item;
}

// False if it is carried already.
function bool AddInventory(Inventory NewItem)
{
	local Inventory Item;

	for (Item = Inventory; Item != None; Item = Item.Inventory)
		if (Item == NewItem)
			return false;
	NewItem.SetOwner(self);
	NewItem.Inventory = Inventory;
	Inventory = NewItem;
	return true;
}

// False if it was not carried.
function bool DeleteInventory(Inventory Item)
{
	local Actor Holder;

	Holder = self;
	while (Holder != None && Holder.Inventory != Item)
		Holder = Holder.Inventory;
	if (Holder == None || Item == None)
		return false;
	Holder.Inventory = Item.Inventory;
	Item.Inventory = None;
	Item.SetOwner(None);
	if (Weapon == Item)
		Weapon = None;
	return true;
}

defaultproperties
{
	bIsPawn=True
	bCanTeleport=True
	bCollideActors=True
	bCollideWorld=True
	bBlockActors=True
	bBlockPlayers=True
	bProjTarget=True
	bRotateToDesired=True
	RotationRate=(Pitch=4096,Yaw=50000)
	Health=100
	GroundSpeed=256
	WaterSpeed=160
	AirSpeed=256
	AccelRate=1024
	JumpZ=256
	AirControl=0.05
	MaxStepHeight=25
	MaxDesiredSpeed=1
	DesiredSpeed=1
	bCanWalk=True
	AvgPhysicsTime=0.1
	FovAngle=90
	SightRadius=2500
	HearingThreshold=1
	Visibility=128
}
