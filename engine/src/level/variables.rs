//! The script variables that the engine uses and the VM stores, each found once by class and name.
//!
//! One that a game lacks reads as zero. A name is looked up from its class upward, so a mover's
//! `PhysAlpha` is its own where it declares one, and otherwise `Actor`'s.

use wandwork_script::{ClassId, Field, Vm};

/// Picks one variable out of those found.
pub(crate) type Variable<T> = fn(&Variables) -> Field<T>;

macro_rules! variables {
    ($($module:ident in $class:literal { $($constant:ident: $type:ty = $name:literal,)* })+) => {
        pub(crate) struct Variables {
            $(pub(crate) $module: $module::Found,)+
        }

        impl Variables {
            pub(crate) fn find(vm: &mut Vm) -> Self {
                Self { $($module: {
                    let class = vm.find_class($class).unwrap_or(ClassId::NONE);
                    $module::Found { class, $($constant: vm.field(class, $name),)* }
                },)+ }
            }

            /// Each one's class and name, and whether the game has it.
            pub(crate) fn listed(&self) -> Vec<(&'static str, &'static str, bool)> {
                vec![$($(($class, $name, self.$module.$constant.exists()),)*)+]
            }
        }

        $(#[allow(unused_imports, reason = "each class uses some of the types")]
        pub(crate) mod $module {
            use glam::Vec3;
            use wandwork_package::Rotator;
            use wandwork_script::{Array, ClassId, Field, Name, Obj, Str};

            use crate::components::Region;

            #[allow(non_snake_case, reason = "each field is named for its constant")]
            pub(crate) struct Found {
                #[allow(dead_code, reason = "not every class is tested for")]
                pub(crate) class: ClassId,
                $(pub(super) $constant: Field<$type>,)*
            }

            $(pub(crate) const $constant: super::Variable<$type> = |all| all.$module.$constant;)*
        })+
    };
}

variables! {
    actor in "Engine.Actor" {
        LEVEL: Obj = "Level",
        X_LEVEL: Obj = "XLevel",
        INSTIGATOR: Obj = "Instigator",
        TARGET: Obj = "Target",
        TAG: Name = "Tag",
        INVENTORY: Obj = "Inventory",
        ATTACH_TAG: Name = "AttachTag",
        IS_SCRIPT_INITIALIZED: bool = "bScriptInitialized",
        IS_ALWAYS_RELEVANT: bool = "bAlwaysRelevant",
        LATENT_FLOAT: f32 = "LatentFloat",
        STANDING_COUNT: u8 = "StandingCount",
        PENDING_TOUCH: Obj = "PendingTouch",
        MASS: f32 = "Mass",
        BUOYANCY: f32 = "Buoyancy",
        BOUNCES: bool = "bBounce",
        IS_INTERPOLATING: bool = "bInterpolating",
        PHYS_ALPHA: f32 = "PhysAlpha",
        PHYS_RATE: f32 = "PhysRate",
        PATH_SPEED: f32 = "IPSpeed",
        TRAILS_SAME_ROTATION: bool = "bTrailerSameRotation",
        TRAILS_PRE_PIVOT: bool = "bTrailerPrePivot",
        SKEL_ANIM: Obj = "SkelAnim",
        CHANNELS: Array = "AuxAnims",
        ANIM_BONE: u8 = "AnimBone",
        IS_TRANSIENT_CHANNEL: bool = "bAnimTransient",
        ANIMATES_BY_OWNER: bool = "bAnimByOwner",
        STANDS_ON_FLOOR: bool = "bAlignBottom",
        WIDENESS: u8 = "Wideness",
        SKIN: Obj = "Skin",
        MULTI_SKINS: [Obj; 8] = "MultiSkins",
        TEXTURE: Obj = "Texture",
        STYLE: u8 = "Style",
        OPACITY: f32 = "Opacity",
        SCALE_GLOW: f32 = "ScaleGlow",
        AMBIENT_GLOW: u8 = "AmbientGlow",
        FATNESS: u8 = "Fatness",
        SPECULAR_GLOW: f32 = "SpecularGlow",
        SPECULAR_WIDTH: u8 = "SpecularWidth",
        SPRITE_FORWARD: f32 = "SpriteProjForward",
        VISIBILITY_RADIUS: f32 = "VisibilityRadius",
        VISIBILITY_HEIGHT: f32 = "VisibilityHeight",
        HAS_TWO_SIDED_BIAS: bool = "bTwoSidedBias",
        IS_UNLIT: bool = "bUnlit",
        IS_UNSMOOTHED: bool = "bNoSmooth",
        IS_REFLECTIVE: bool = "bMeshEnviroMap",
        HIDES_FROM_OWNER: bool = "bOwnerNoSee",
        SHOWS_TO_OWNER_ONLY: bool = "bOnlyOwnerSee",
    }
    pawn in "Engine.Pawn" {
        NEXT_PAWN: Obj = "nextPawn",
        WEAPON: Obj = "Weapon",
        WEAPON_LOCATION: Vec3 = "WeaponLoc",
        WEAPON_ROTATION: Rotator = "WeaponRot",
        IS_PLAYER: bool = "bIsPlayer",
        HEALTH: i32 = "Health",
        GROUND_SPEED: f32 = "GroundSpeed",
        WATER_SPEED: f32 = "WaterSpeed",
        AIR_SPEED: f32 = "AirSpeed",
        ACCEL_RATE: f32 = "AccelRate",
        JUMP_Z: f32 = "JumpZ",
        AIR_CONTROL: f32 = "AirControl",
        MAX_STEP_HEIGHT: f32 = "MaxStepHeight",
        MAX_MOUNT_HEIGHT: f32 = "MaxMountHeight",
        MAX_DESIRED_SPEED: f32 = "MaxDesiredSpeed",
        MIN_HIT_WALL: f32 = "MinHitWall",
        MELEE_RANGE: f32 = "MeleeRange",
        IS_WALKING: bool = "bIsWalking",
        CAN_JUMP: bool = "bCanJump",
        CAN_SWIM: bool = "bCanSwim",
        CAN_FLY: bool = "bCanFly",
        CAN_STRAFE: bool = "bCanStrafe",
        CAN_DO_SPECIAL: bool = "bCanDoSpecial",
        AVOIDS_LEDGES: bool = "bAvoidLedges",
        STOPS_AT_LEDGES: bool = "bStopAtLedges",
        HAS_ADVANCED_TACTICS: bool = "bAdvancedTactics",
        DESTINATION: Vec3 = "Destination",
        FOCUS: Vec3 = "Focus",
        MOVE_TARGET: Obj = "MoveTarget",
        FACE_TARGET: Obj = "FaceTarget",
        SPECIAL_GOAL: Obj = "SpecialGoal",
        MOVE_TIMER: f32 = "MoveTimer",
        DESIRED_SPEED: f32 = "DesiredSpeed",
        HAS_REDUCED_SPEED: bool = "bReducedSpeed",
        IS_FROM_WALL: bool = "bFromWall",
        AVG_PHYSICS_TIME: f32 = "AvgPhysicsTime",
        ROUTE_CACHE: [Obj; 16] = "RouteCache",
        FOOT_REGION: Region = "FootRegion",
        HEAD_REGION: Region = "HeadRegion",
        PAIN_TIME: f32 = "PainTime",
        SPEECH_TIME: f32 = "SpeechTime",
        REDUCED_DAMAGE_TYPE: Name = "ReducedDamageType",
        VIEW_ROTATION: Rotator = "ViewRotation",
        BASE_EYE_HEIGHT: f32 = "BaseEyeHeight",
        EYE_HEIGHT: f32 = "EyeHeight",
        FOV_ANGLE: f32 = "FovAngle",
        HAS_BEHIND_VIEW: bool = "bBehindView",
        SIGHT_RADIUS: f32 = "SightRadius",
        PERIPHERAL_VISION: f32 = "PeripheralVision",
        HEARING_THRESHOLD: f32 = "HearingThreshold",
        VISIBILITY: u8 = "Visibility",
        SKILL: f32 = "Skill",
        ALERTNESS: f32 = "Alertness",
        STIMULUS: f32 = "Stimulus",
        SIGHT_COUNTER: f32 = "SightCounter",
        ENEMY: Obj = "Enemy",
        LAST_SEEN_TIME: f32 = "LastSeenTime",
        LAST_SEEN_POS: Vec3 = "LastSeenPos",
        LAST_SEEING_POS: Vec3 = "LastSeeingPos",
        NOISE_1_SPOT: Vec3 = "noise1spot",
        NOISE_1_TIME: f32 = "noise1time",
        NOISE_1_OTHER: Obj = "noise1other",
        NOISE_1_LOUDNESS: f32 = "noise1loudness",
        NOISE_2_SPOT: Vec3 = "noise2spot",
        NOISE_2_TIME: f32 = "noise2time",
        NOISE_2_OTHER: Obj = "noise2other",
        NOISE_2_LOUDNESS: f32 = "noise2loudness",
    }
    player_pawn in "Engine.PlayerPawn" {
        PLAYER: Obj = "Player",
        HUD: Obj = "myHUD",
        HAS_PRESSED_JUMP: bool = "bPressedJump",
        FORWARD_AXIS: f32 = "aForward",
        STRAFE_AXIS: f32 = "aStrafe",
        UP_AXIS: f32 = "aUp",
        SHOWS_MENU: bool = "bShowMenu",
        AUTO_JUMPS: bool = "bAutoJump",
        FLASH_PLANE: [f32; 4] = "FlashFog",
        FLASH_FOG: Vec3 = "FlashFog",
        FLASH_SCALE: Vec3 = "FlashScale",
    }
    viewport in "Engine.Viewport" {
        ACTOR: Obj = "Actor",
        CONSOLE: Obj = "Console",
        HAS_POINTER: bool = "bWindowsMouseAvailable",
        SHOWS_POINTER: bool = "bShowWindowsMouse",
        SELECTED_CURSOR: u8 = "SelectedCursor",
        POINTER_X: f32 = "WindowsMouseX",
        POINTER_Y: f32 = "WindowsMouseY",
    }
    console in "Engine.Console" {
        VIEWPORT: Obj = "Viewport",
        FRAME_X: f32 = "FrameX",
        FRAME_Y: f32 = "FrameY",
        HIDES_WORLD: bool = "bNoDrawWorld",
        DREW_WORLD: bool = "bDrewWorld",
        FADE_OUT_TIME: f32 = "FadeoutTime",
        FADE_IN_TIME: f32 = "FadeinTime",
    }
    canvas in "Engine.Canvas" {
        VIEWPORT: Obj = "Viewport",
        FONT: Obj = "Font",
        STYLE: u8 = "Style",
        COLOUR: [u8; 4] = "DrawColor",
        ORIGIN_X: f32 = "OrgX",
        ORIGIN_Y: f32 = "OrgY",
        CLIP_X: f32 = "ClipX",
        CLIP_Y: f32 = "ClipY",
        CURSOR_X: f32 = "CurX",
        CURSOR_Y: f32 = "CurY",
        ROW_HEIGHT: f32 = "CurYL",
        SPACE_X: f32 = "SpaceX",
        SPACE_Y: f32 = "SpaceY",
        SIZE_X: i32 = "SizeX",
        SIZE_Y: i32 = "SizeY",
        CENTRES: bool = "bCenter",
        IS_UNSMOOTHED: bool = "bNoSmooth",
    }
    slot in "Engine.GameSaveInfo" {
        BEANS: i32 = "numBeans",
        STARS: i32 = "numStars",
        POINTS: i32 = "numPoints",
        SAVE_POINT: i32 = "savePointID",
        LEVEL: Str = "currentLevelString",
    }
    level_info in "Engine.LevelInfo" {
        TIME_SECONDS: f32 = "TimeSeconds",
        TIME_DILATION: f32 = "TimeDilation",
        PAUSER: Str = "Pauser",
        ACTION: u8 = "LevelAction",
        NEXT_URL: Str = "NextURL",
        NEXT_KEEPS_ITEMS: bool = "bNextItems",
        NEXT_COUNTDOWN: f32 = "NextSwitchCountdown",
        IS_PLAYERS_ONLY: bool = "bPlayersOnly",
        HAS_BEGUN_PLAY: bool = "bBegunPlay",
        IS_STARTING_UP: bool = "bStartup",
        IS_HIGH_DETAIL: bool = "bHighDetailMode",
        ENTER_TEXT: Str = "LevelEnterText",
        COMPUTER_NAME: Str = "ComputerName",
        ENGINE_VERSION: Str = "EngineVersion",
        MIN_NET_VERSION: Str = "MinNetVersion",
        NET_MODE: u8 = "NetMode",
        GAME: Obj = "Game",
        DEFAULT_GAME_TYPE: Obj = "DefaultGameType",
        PAWN_LIST: Obj = "PawnList",
        SPAWN_NOTIFY: Obj = "SpawnNotify",
        BRIGHTNESS: f32 = "Brightness",
        DEFAULT_TEXTURE: Obj = "DefaultTexture",
    }
    zone in "Engine.ZoneInfo" {
        GRAVITY: Vec3 = "ZoneGravity",
        VELOCITY: Vec3 = "ZoneVelocity",
        GROUND_FRICTION: f32 = "ZoneGroundFriction",
        FLUID_FRICTION: f32 = "ZoneFluidFriction",
        TERMINAL_VELOCITY: f32 = "ZoneTerminalVelocity",
        IS_WATER: bool = "bWaterZone",
        IS_PAIN: bool = "bPainZone",
        DAMAGE_TYPE: Name = "DamageType",
        BOUNCES: bool = "bBounceVelocity",
        SKY: Obj = "SkyZone",
        HAS_FOG: bool = "bFogZone",
        AMBIENT_BRIGHTNESS: u8 = "AmbientBrightness",
        AMBIENT_HUE: u8 = "AmbientHue",
        AMBIENT_SATURATION: u8 = "AmbientSaturation",
        U_PAN_SPEED: f32 = "TexUPanSpeed",
        V_PAN_SPEED: f32 = "TexVPanSpeed",
        ENVIRONMENT_MAP: Obj = "EnvironmentMap",
    }
    warp_zone in "Engine.WarpZoneInfo" {
        COORDS: [Vec3; 4] = "WarpCoords",
        TAG: Name = "ThisTag",
        FAR_TAG: Str = "OtherSideURL",
        FAR_ZONE: Obj = "OtherSideActor",
        FAR_LEVEL: Obj = "OtherSideLevel",
    }
    scripted_texture in "Engine.ScriptedTexture" {
        PAINTER: Obj = "NotifyActor",
    }
    glow in "Engine.Actor" {
        HAS_CORONA: bool = "bCorona",
        FOG_RADIUS: u8 = "VolumeRadius",
        FOG_BRIGHTNESS: u8 = "VolumeBrightness",
        FOG_OPACITY: u8 = "VolumeFog",
    }
    brush in "Engine.Brush" {
        MAIN_SCALE: (Vec3, (f32, u8)) = "MainScale",
        POST_SCALE: (Vec3, (f32, u8)) = "PostScale",
    }
    mover in "Engine.Mover" {
        KEY_NUM: u8 = "KeyNum",
        KEY_POS: [Vec3; 8] = "KeyPos",
        KEY_ROT: [Rotator; 8] = "KeyRot",
        BASE_POS: Vec3 = "BasePos",
        BASE_ROT: Rotator = "BaseRot",
        OLD_POS: Vec3 = "OldPos",
        OLD_ROT: Rotator = "OldRot",
        GLIDE_TYPE: u8 = "MoverGlideType",
        PHYS_ALPHA: f32 = "PhysAlpha",
        PHYS_RATE: f32 = "PhysRate",
        LIT_KEY: u8 = "BrushRaytraceKey",
        IS_RELIT: bool = "bDynamicLightMover",
    }
    path_manager in "Engine.InterpolationManager" {
        DEST: Obj = "Dest",
        PHYS_ALPHA: f32 = "PhysAlpha",
        PHYS_RATE: f32 = "PhysRate",
        REMAINING_PAUSE: f32 = "RemainingPause",
    }
    path_point in "Engine.InterpolationPoint" {
        PREV: Obj = "Prev",
        NEXT: Obj = "Next",
        START_CONTROL: Vec3 = "StartControlPoint",
        END_CONTROL: Vec3 = "EndControlPoint",
        PATH_DIST: f32 = "PathDist",
        DESIRED_SPEED: f32 = "DesiredSpeed",
        FACES_MOVE: bool = "bFaceMoveDirection",
        RATE_MODIFIER: f32 = "RateModifier",
    }
    navigation_point in "Engine.NavigationPoint" {
        PATHS: [i32; 16] = "Paths",
        UPSTREAM_PATHS: [i32; 16] = "upstreamPaths",
        EXTRA_COST: i32 = "ExtraCost",
        COST: i32 = "cost",
        VISITED_WEIGHT: i32 = "visitedWeight",
        IS_END_POINT: bool = "bEndPoint",
        IS_PLAYER_ONLY: bool = "bPlayerOnly",
        HAS_SPECIAL_COST: bool = "bSpecialCost",
    }
    projectile in "Engine.Projectile" {
        MAX_SPEED: f32 = "MaxSpeed",
    }
    decoration in "Engine.Decoration" {
        IS_PUSHABLE: bool = "bPushable",
        IS_BOBBING: bool = "bBobbing",
        LANDINGS: i32 = "numLandings",
    }
    inventory in "Engine.Inventory" {
        HELD_MESH: Obj = "ThirdPersonMesh",
        HELD_SCALE: f32 = "ThirdPersonScale",
    }
    channel in "Engine.AnimChannel" {}
    decal in "Engine.Decal" {
        SPREAD: i32 = "MultiDecalLevel",
        SURFACES: Array = "SurfList",
        LAST_DRAWN: f32 = "LastRenderedTime",
    }
    particle_fx in "Engine.ParticleFX" {
        RATE: [f32; 2] = "ParticlesPerSec",
        SOURCE_DEPTH: [f32; 2] = "SourceDepth",
        SOURCE_WIDTH: [f32; 2] = "SourceWidth",
        SOURCE_HEIGHT: [f32; 2] = "SourceHeight",
        SPREAD_WIDTH: [f32; 2] = "AngularSpreadWidth",
        SPREAD_HEIGHT: [f32; 2] = "AngularSpreadHeight",
        SPEED: [f32; 2] = "Speed",
        LIFETIME: [f32; 2] = "Lifetime",
        PERIOD: [f32; 2] = "Period",
        ALPHA_START: [f32; 2] = "AlphaStart",
        ALPHA_END: [f32; 2] = "AlphaEnd",
        SIZE_WIDTH: [f32; 2] = "SizeWidth",
        SIZE_LENGTH: [f32; 2] = "SizeLength",
        SIZE_END_SCALE: [f32; 2] = "SizeEndScale",
        SPIN_RATE: [f32; 2] = "SpinRate",
        DRIP_TIME: [f32; 2] = "DripTime",
        COLOUR_START: [[u8; 4]; 2] = "ColorStart",
        COLOUR_END: [[u8; 4]; 2] = "ColorEnd",
        DISTRIBUTION: u8 = "Distribution",
        PATTERN: Obj = "Pattern",
        PARTICLES_MAX: i32 = "ParticlesMax",
        PARTICLES_ALIVE: i32 = "ParticlesAlive",
        EMITS: bool = "bEmit",
        UPDATE: bool = "bUpdate",
        IS_PRIMED: bool = "bPrime",
        IS_STEADY: bool = "bSteadyState",
        INHERITS_VELOCITY: bool = "bVelocityRelative",
        CARRIES_PARTICLES: bool = "bSystemRelative",
        SAMPLES_WIND_EACH: bool = "bWindPerParticle",
        GRAVITY: Vec3 = "Gravity",
        ATTRACTION: Vec3 = "Attraction",
        GRAVITY_MODIFIER: f32 = "GravityModifier",
        WIND_MODIFIER: f32 = "WindModifier",
        DAMPING: f32 = "Damping",
        CHAOS: f32 = "Chaos",
        CHAOS_DELAY: f32 = "ChaosDelay",
        ELASTICITY: f32 = "Elasticity",
        ALPHA_DELAY: f32 = "AlphaDelay",
        ALPHA_GROWTH: f32 = "AlphaGrowPeriod",
        COLOUR_DELAY: f32 = "ColorDelay",
        SIZE_DELAY: f32 = "SizeDelay",
        SIZE_GROWTH: f32 = "SizeGrowPeriod",
        PALETTE: Obj = "ColorPalette",
        TEXTURES: [Obj; 5] = "Textures",
        PRIMITIVE: u8 = "RenderPrimitive",
        PARENT_BLEND: f32 = "ParentBlend",
        DETAIL: f32 = "LOD",
        PARTICLES_EMITTED: i32 = "ParticlesEmitted",
        AGE: f32 = "Age",
        ELAPSED: f32 = "ElapsedTime",
        RESIDUE: f32 = "EmissionResidue",
        LAST_EMIT_LOCATION: Vec3 = "LastEmitLocation",
    }
    wind in "Engine.Wind" {
        SPEED: f32 = "WindSpeed",
        RADIUS: u8 = "WindRadius",
        INNER_RADIUS: u8 = "WindRadiusInner",
        FLUCTUATION: u8 = "WindFluctuation",
        PERIOD: u8 = "WindFlucPeriod",
        SOURCE: u8 = "WindSource",
        PERMEATES: bool = "bPermeating",
        GUST: Vec3 = "Fluc",
        GUST_VELOCITY: Vec3 = "FlucVel",
    }
    gesture in "Engine.Gesture" {
        POINTS: Array = "Points",
    }
    texture in "Engine.Texture" {
        IS_MASKED: bool = "bMasked",
    }
    source in "Engine.Actor" {
        RADIUS: u8 = "SoundRadius",
        VOLUME: u8 = "SoundVolume",
        PITCH: u8 = "SoundPitch",
        TRANSIENT_VOLUME: f32 = "TransientSoundVolume",
        TRANSIENT_RADIUS: f32 = "TransientSoundRadius",
        TRANSIENT_PITCH: f32 = "TransientSoundPitch",
    }
    listener in "Engine.PlayerPawn" {
        VIEW_TARGET: Obj = "ViewTarget",
        SONG: Obj = "Song",
        SONG_SECTION: u8 = "SongSection",
        TRANSITION: u8 = "Transition",
        MUSIC_PERCENT: u8 = "PercentMusicVolume",
        PLAYS_SONG_ONCE: bool = "bDontLoopSong",
        IS_SONG_FINISHED: bool = "bSongFinished",
    }
    reverb in "Engine.ZoneInfo" {
        IS_ON: bool = "bReverbZone",
        GAIN: u8 = "MasterGain",
        CUTOFF: i32 = "CutoffHz",
        DELAYS: [u8; 6] = "Delay",
        GAINS: [u8; 6] = "Gain",
    }
    spawn_notify in "Engine.SpawnNotify" {
        ACTOR_CLASS: Obj = "ActorClass",
        NEXT: Obj = "Next",
    }
    bitmap in "Engine.Bitmap" {
        PALETTE: Obj = "Palette",
        WIDTH: i32 = "USize",
        HEIGHT: i32 = "VSize",
        CLAMPED_WIDTH: i32 = "UClamp",
        CLAMPED_HEIGHT: i32 = "VClamp",
    }
}
