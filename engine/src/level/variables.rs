//! The script variables that the engine uses and the VM stores, each looked up once for a level by class and name.
//! `bindings.rs` lists the other variables, which are fields of components.
//!
//! A constant is Unreal's own name in upper snake case, without a flag's leading `b`. So to find the code that uses
//! `bBehindView`, search for `BEHIND_VIEW`. A module is named for its script class, and a large class has further
//! modules by topic, such as `actor_sound`.
//!
//! A variable that a game lacks reads as zero. A name is looked up from its class upward, so a mover's `PhysAlpha`
//! is its own where it declares one, and otherwise `Actor`'s.

use wandwork_script::{ClassId, Field, Vm};

/// Names a variable in a way that holds for every level. It is a function that picks one field of [`Variables`].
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

            /// Each variable's class and name, and whether the game declares it.
            pub(crate) fn listed(&self) -> Vec<(&'static str, &'static str, bool)> {
                vec![$($(($class, $name, self.$module.$constant.exists()),)*)+]
            }
        }

        $(#[allow(unused_imports, reason = "each class uses some of the types")]
        pub(crate) mod $module {
            use glam::Vec3;
            use wandwork_package::Rotator;
            use wandwork_script::{Array, ClassId, Field, Name, Obj, Str};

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
        SCRIPT_INITIALIZED: bool = "bScriptInitialized",
        ALWAYS_RELEVANT: bool = "bAlwaysRelevant",
        LATENT_FLOAT: f32 = "LatentFloat",
        STANDING_COUNT: u8 = "StandingCount",
        MASS: f32 = "Mass",
        BUOYANCY: f32 = "Buoyancy",
        BOUNCE: bool = "bBounce",
        INTERPOLATING: bool = "bInterpolating",
        PHYS_ALPHA: f32 = "PhysAlpha",
        PHYS_RATE: f32 = "PhysRate",
        IP_SPEED: f32 = "IPSpeed",
        TRAILER_SAME_ROTATION: bool = "bTrailerSameRotation",
        TRAILER_PRE_PIVOT: bool = "bTrailerPrePivot",
        AUX_ANIMS: Array = "AuxAnims",
        ANIM_BONE: u8 = "AnimBone",
        ANIM_TRANSIENT: bool = "bAnimTransient",
        ANIM_BY_OWNER: bool = "bAnimByOwner",
        ALIGN_BOTTOM: bool = "bAlignBottom",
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
        SPRITE_PROJ_FORWARD: f32 = "SpriteProjForward",
        VISIBILITY_RADIUS: f32 = "VisibilityRadius",
        VISIBILITY_HEIGHT: f32 = "VisibilityHeight",
        TWO_SIDED_BIAS: bool = "bTwoSidedBias",
        UNLIT: bool = "bUnlit",
        NO_SMOOTH: bool = "bNoSmooth",
        MESH_ENVIRO_MAP: bool = "bMeshEnviroMap",
        OWNER_NO_SEE: bool = "bOwnerNoSee",
        ONLY_OWNER_SEE: bool = "bOnlyOwnerSee",
    }
    pawn in "Engine.Pawn" {
        NEXT_PAWN: Obj = "nextPawn",
        WEAPON_LOC: Vec3 = "WeaponLoc",
        WEAPON_ROT: Rotator = "WeaponRot",
        IS_PLAYER: bool = "bIsPlayer",
        HEALTH: i32 = "Health",
        WATER_SPEED: f32 = "WaterSpeed",
        AIR_SPEED: f32 = "AirSpeed",
        JUMP_Z: f32 = "JumpZ",
        AIR_CONTROL: f32 = "AirControl",
        MAX_DESIRED_SPEED: f32 = "MaxDesiredSpeed",
        MELEE_RANGE: f32 = "MeleeRange",
        CAN_JUMP: bool = "bCanJump",
        CAN_SWIM: bool = "bCanSwim",
        CAN_STRAFE: bool = "bCanStrafe",
        CAN_DO_SPECIAL: bool = "bCanDoSpecial",
        STOP_AT_LEDGES: bool = "bStopAtLedges",
        FOCUS: Vec3 = "Focus",
        MOVE_TARGET: Obj = "MoveTarget",
        FACE_TARGET: Obj = "FaceTarget",
        SPECIAL_GOAL: Obj = "SpecialGoal",
        REDUCED_SPEED: bool = "bReducedSpeed",
        ROUTE_CACHE: [Obj; 16] = "RouteCache",
        REDUCED_DAMAGE_TYPE: Name = "ReducedDamageType",
        VIEW_ROTATION: Rotator = "ViewRotation",
        BASE_EYE_HEIGHT: f32 = "BaseEyeHeight",
        FOV_ANGLE: f32 = "FovAngle",
        BEHIND_VIEW: bool = "bBehindView",
        SIGHT_RADIUS: f32 = "SightRadius",
        PERIPHERAL_VISION: f32 = "PeripheralVision",
        HEARING_THRESHOLD: f32 = "HearingThreshold",
        VISIBILITY: u8 = "Visibility",
        SKILL: f32 = "Skill",
        ALERTNESS: f32 = "Alertness",
        STIMULUS: f32 = "Stimulus",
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
        MY_HUD: Obj = "myHUD",
        PRESSED_JUMP: bool = "bPressedJump",
        A_FORWARD: f32 = "aForward",
        A_STRAFE: f32 = "aStrafe",
        A_UP: f32 = "aUp",
        SHOW_MENU: bool = "bShowMenu",
        AUTO_JUMP: bool = "bAutoJump",
        // `FlashFog` is a `Plane` in HP1 and a `Vector` in UT. Only the row of the declared size is found.
        FLASH_FOG_PLANE: [f32; 4] = "FlashFog",
        FLASH_FOG: Vec3 = "FlashFog",
        FLASH_SCALE: Vec3 = "FlashScale",
    }
    viewport in "Engine.Viewport" {
        ACTOR: Obj = "Actor",
        CONSOLE: Obj = "Console",
        WINDOWS_MOUSE_AVAILABLE: bool = "bWindowsMouseAvailable",
        SHOW_WINDOWS_MOUSE: bool = "bShowWindowsMouse",
        SELECTED_CURSOR: u8 = "SelectedCursor",
        WINDOWS_MOUSE_X: f32 = "WindowsMouseX",
        WINDOWS_MOUSE_Y: f32 = "WindowsMouseY",
    }
    console in "Engine.Console" {
        VIEWPORT: Obj = "Viewport",
        FRAME_X: f32 = "FrameX",
        FRAME_Y: f32 = "FrameY",
        NO_DRAW_WORLD: bool = "bNoDrawWorld",
        DREW_WORLD: bool = "bDrewWorld",
        FADEOUT_TIME: f32 = "FadeoutTime",
        FADEIN_TIME: f32 = "FadeinTime",
        TYPED_STR: Str = "TypedStr",
    }
    canvas in "Engine.Canvas" {
        VIEWPORT: Obj = "Viewport",
        FONT: Obj = "Font",
        STYLE: u8 = "Style",
        DRAW_COLOR: [u8; 4] = "DrawColor",
        ORG_X: f32 = "OrgX",
        ORG_Y: f32 = "OrgY",
        CLIP_X: f32 = "ClipX",
        CLIP_Y: f32 = "ClipY",
        CUR_X: f32 = "CurX",
        CUR_Y: f32 = "CurY",
        CUR_YL: f32 = "CurYL",
        SPACE_X: f32 = "SpaceX",
        SPACE_Y: f32 = "SpaceY",
        SIZE_X: i32 = "SizeX",
        SIZE_Y: i32 = "SizeY",
        CENTER: bool = "bCenter",
        NO_SMOOTH: bool = "bNoSmooth",
    }
    game_save_info in "Engine.GameSaveInfo" {
        NUM_BEANS: i32 = "numBeans",
        NUM_STARS: i32 = "numStars",
        NUM_POINTS: i32 = "numPoints",
        SAVE_POINT_ID: i32 = "savePointID",
        CURRENT_LEVEL_STRING: Str = "currentLevelString",
    }
    level_info in "Engine.LevelInfo" {
        TIME_SECONDS: f32 = "TimeSeconds",
        TIME_DILATION: f32 = "TimeDilation",
        PAUSER: Str = "Pauser",
        LEVEL_ACTION: u8 = "LevelAction",
        NEXT_URL: Str = "NextURL",
        NEXT_ITEMS: bool = "bNextItems",
        NEXT_SWITCH_COUNTDOWN: f32 = "NextSwitchCountdown",
        PLAYERS_ONLY: bool = "bPlayersOnly",
        BEGUN_PLAY: bool = "bBegunPlay",
        STARTUP: bool = "bStartup",
        HIGH_DETAIL_MODE: bool = "bHighDetailMode",
        LEVEL_ENTER_TEXT: Str = "LevelEnterText",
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
        ZONE_GRAVITY: Vec3 = "ZoneGravity",
        ZONE_VELOCITY: Vec3 = "ZoneVelocity",
        ZONE_GROUND_FRICTION: f32 = "ZoneGroundFriction",
        ZONE_FLUID_FRICTION: f32 = "ZoneFluidFriction",
        ZONE_TERMINAL_VELOCITY: f32 = "ZoneTerminalVelocity",
        WATER_ZONE: bool = "bWaterZone",
        PAIN_ZONE: bool = "bPainZone",
        DAMAGE_TYPE: Name = "DamageType",
        BOUNCE_VELOCITY: bool = "bBounceVelocity",
        SKY_ZONE: Obj = "SkyZone",
        FOG_ZONE: bool = "bFogZone",
        AMBIENT_BRIGHTNESS: u8 = "AmbientBrightness",
        AMBIENT_HUE: u8 = "AmbientHue",
        AMBIENT_SATURATION: u8 = "AmbientSaturation",
        TEX_U_PAN_SPEED: f32 = "TexUPanSpeed",
        TEX_V_PAN_SPEED: f32 = "TexVPanSpeed",
        ENVIRONMENT_MAP: Obj = "EnvironmentMap",
    }
    warp_zone in "Engine.WarpZoneInfo" {
        WARP_COORDS: [Vec3; 4] = "WarpCoords",
        THIS_TAG: Name = "ThisTag",
        OTHER_SIDE_URL: Str = "OtherSideURL",
        OTHER_SIDE_ACTOR: Obj = "OtherSideActor",
        OTHER_SIDE_LEVEL: Obj = "OtherSideLevel",
    }
    scripted_texture in "Engine.ScriptedTexture" {
        NOTIFY_ACTOR: Obj = "NotifyActor",
    }
    actor_light in "Engine.Actor" {
        CORONA: bool = "bCorona",
        VOLUME_RADIUS: u8 = "VolumeRadius",
        VOLUME_BRIGHTNESS: u8 = "VolumeBrightness",
        VOLUME_FOG: u8 = "VolumeFog",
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
        MOVER_GLIDE_TYPE: u8 = "MoverGlideType",
        PHYS_ALPHA: f32 = "PhysAlpha",
        PHYS_RATE: f32 = "PhysRate",
        BRUSH_RAYTRACE_KEY: u8 = "BrushRaytraceKey",
        DYNAMIC_LIGHT_MOVER: bool = "bDynamicLightMover",
    }
    interpolation_manager in "Engine.InterpolationManager" {
        DEST: Obj = "Dest",
        PHYS_ALPHA: f32 = "PhysAlpha",
        PHYS_RATE: f32 = "PhysRate",
        REMAINING_PAUSE: f32 = "RemainingPause",
    }
    interpolation_point in "Engine.InterpolationPoint" {
        PREV: Obj = "Prev",
        NEXT: Obj = "Next",
        START_CONTROL_POINT: Vec3 = "StartControlPoint",
        END_CONTROL_POINT: Vec3 = "EndControlPoint",
        PATH_DIST: f32 = "PathDist",
        DESIRED_SPEED: f32 = "DesiredSpeed",
        FACE_MOVE_DIRECTION: bool = "bFaceMoveDirection",
        RATE_MODIFIER: f32 = "RateModifier",
    }
    navigation_point in "Engine.NavigationPoint" {
        PATHS: [i32; 16] = "Paths",
        UPSTREAM_PATHS: [i32; 16] = "upstreamPaths",
        EXTRA_COST: i32 = "ExtraCost",
        COST: i32 = "cost",
        VISITED_WEIGHT: i32 = "visitedWeight",
        END_POINT: bool = "bEndPoint",
        PLAYER_ONLY: bool = "bPlayerOnly",
        SPECIAL_COST: bool = "bSpecialCost",
    }
    projectile in "Engine.Projectile" {}
    decoration in "Engine.Decoration" {
        PUSHABLE: bool = "bPushable",
        BOBBING: bool = "bBobbing",
        NUM_LANDINGS: i32 = "numLandings",
    }
    inventory in "Engine.Inventory" {
        THIRD_PERSON_MESH: Obj = "ThirdPersonMesh",
        THIRD_PERSON_SCALE: f32 = "ThirdPersonScale",
    }
    anim_channel in "Engine.AnimChannel" {}
    decal in "Engine.Decal" {
        MULTI_DECAL_LEVEL: i32 = "MultiDecalLevel",
        SURF_LIST: Array = "SurfList",
        LAST_RENDERED_TIME: f32 = "LastRenderedTime",
    }
    particle_fx in "Engine.ParticleFX" {
        PARTICLES_PER_SEC: [f32; 2] = "ParticlesPerSec",
        SOURCE_DEPTH: [f32; 2] = "SourceDepth",
        SOURCE_WIDTH: [f32; 2] = "SourceWidth",
        SOURCE_HEIGHT: [f32; 2] = "SourceHeight",
        ANGULAR_SPREAD_WIDTH: [f32; 2] = "AngularSpreadWidth",
        ANGULAR_SPREAD_HEIGHT: [f32; 2] = "AngularSpreadHeight",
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
        COLOR_START: [[u8; 4]; 2] = "ColorStart",
        COLOR_END: [[u8; 4]; 2] = "ColorEnd",
        DISTRIBUTION: u8 = "Distribution",
        PATTERN: Obj = "Pattern",
        PARTICLES_MAX: i32 = "ParticlesMax",
        PARTICLES_ALIVE: i32 = "ParticlesAlive",
        EMIT: bool = "bEmit",
        UPDATE: bool = "bUpdate",
        PRIME: bool = "bPrime",
        STEADY_STATE: bool = "bSteadyState",
        VELOCITY_RELATIVE: bool = "bVelocityRelative",
        SYSTEM_RELATIVE: bool = "bSystemRelative",
        WIND_PER_PARTICLE: bool = "bWindPerParticle",
        GRAVITY: Vec3 = "Gravity",
        ATTRACTION: Vec3 = "Attraction",
        GRAVITY_MODIFIER: f32 = "GravityModifier",
        WIND_MODIFIER: f32 = "WindModifier",
        DAMPING: f32 = "Damping",
        CHAOS: f32 = "Chaos",
        CHAOS_DELAY: f32 = "ChaosDelay",
        ELASTICITY: f32 = "Elasticity",
        ALPHA_DELAY: f32 = "AlphaDelay",
        ALPHA_GROW_PERIOD: f32 = "AlphaGrowPeriod",
        COLOR_DELAY: f32 = "ColorDelay",
        SIZE_DELAY: f32 = "SizeDelay",
        SIZE_GROW_PERIOD: f32 = "SizeGrowPeriod",
        COLOR_PALETTE: Obj = "ColorPalette",
        TEXTURES: [Obj; 5] = "Textures",
        RENDER_PRIMITIVE: u8 = "RenderPrimitive",
        PARENT_BLEND: f32 = "ParentBlend",
        LOD: f32 = "LOD",
        PARTICLES_EMITTED: i32 = "ParticlesEmitted",
        AGE: f32 = "Age",
        ELAPSED_TIME: f32 = "ElapsedTime",
        EMISSION_RESIDUE: f32 = "EmissionResidue",
        LAST_EMIT_LOCATION: Vec3 = "LastEmitLocation",
    }
    wind in "Engine.Wind" {
        WIND_SPEED: f32 = "WindSpeed",
        WIND_RADIUS: u8 = "WindRadius",
        WIND_RADIUS_INNER: u8 = "WindRadiusInner",
        WIND_FLUCTUATION: u8 = "WindFluctuation",
        WIND_FLUC_PERIOD: u8 = "WindFlucPeriod",
        WIND_SOURCE: u8 = "WindSource",
        PERMEATING: bool = "bPermeating",
        FLUC: Vec3 = "Fluc",
        FLUC_VEL: Vec3 = "FlucVel",
    }
    gesture in "Engine.Gesture" {
        POINTS: Array = "Points",
    }
    texture in "Engine.Texture" {
        MASKED: bool = "bMasked",
    }
    actor_sound in "Engine.Actor" {
        SOUND_RADIUS: u8 = "SoundRadius",
        SOUND_VOLUME: u8 = "SoundVolume",
        SOUND_PITCH: u8 = "SoundPitch",
        TRANSIENT_SOUND_VOLUME: f32 = "TransientSoundVolume",
        TRANSIENT_SOUND_RADIUS: f32 = "TransientSoundRadius",
        TRANSIENT_SOUND_PITCH: f32 = "TransientSoundPitch",
    }
    player_sound in "Engine.PlayerPawn" {
        VIEW_TARGET: Obj = "ViewTarget",
        SONG: Obj = "Song",
        SONG_SECTION: u8 = "SongSection",
        TRANSITION: u8 = "Transition",
        PERCENT_MUSIC_VOLUME: u8 = "PercentMusicVolume",
        DONT_LOOP_SONG: bool = "bDontLoopSong",
        SONG_FINISHED: bool = "bSongFinished",
    }
    zone_reverb in "Engine.ZoneInfo" {
        REVERB_ZONE: bool = "bReverbZone",
        MASTER_GAIN: u8 = "MasterGain",
        CUTOFF_HZ: i32 = "CutoffHz",
        DELAY: [u8; 6] = "Delay",
        GAIN: [u8; 6] = "Gain",
    }
    spawn_notify in "Engine.SpawnNotify" {
        ACTOR_CLASS: Obj = "ActorClass",
        NEXT: Obj = "Next",
    }
    bitmap in "Engine.Bitmap" {
        PALETTE: Obj = "Palette",
        U_SIZE: i32 = "USize",
        V_SIZE: i32 = "VSize",
        U_CLAMP: i32 = "UClamp",
        V_CLAMP: i32 = "VClamp",
    }
}
