//! The script events that the engine raises, each looked up once for a level. A constant is the event's own name in
//! upper snake case.

use wandwork_script::{Event, Vm};

/// Names an event in a way that holds for every level. It is a function that picks one field of [`Events`].
pub(crate) type EventId = fn(&Events) -> Event;

macro_rules! events {
    ($($constant:ident = $name:literal,)+) => {
        #[allow(non_snake_case, reason = "each field is named for its constant")]
        pub(crate) struct Events {
            $($constant: Event,)+
        }

        impl Events {
            pub(crate) fn find(vm: &mut Vm) -> Self {
                Self { $($constant: vm.event($name),)+ }
            }
        }

        $(pub(crate) const $constant: EventId = |events| events.$constant;)+
    };
}

events! {
    SPAWNED = "Spawned",
    PRE_BEGIN_PLAY = "PreBeginPlay",
    BEGIN_PLAY = "BeginPlay",
    POST_BEGIN_PLAY = "PostBeginPlay",
    SET_INITIAL_STATE = "SetInitialState",
    SPAWN_NOTIFICATION = "SpawnNotification",
    END_STATE = "EndState",
    DESTROYED = "Destroyed",
    EXPIRED = "Expired",
    TICK = "Tick",
    TIMER = "Timer",
    ANIM_END = "AnimEnd",
    TRIGGER = "Trigger",
    RENDER_TEXTURE = "RenderTexture",
    GENERATE = "Generate",
    UPDATE = "Update",

    GAINED_CHILD = "GainedChild",
    LOST_CHILD = "LostChild",
    ATTACH = "Attach",
    DETACH = "Detach",
    BASE_CHANGE = "BaseChange",
    TOUCH = "Touch",
    UN_TOUCH = "UnTouch",
    POST_TOUCH = "PostTouch",
    BUMP = "Bump",
    HIT_WALL = "HitWall",
    LANDED = "Landed",
    FALLING = "Falling",
    ENDED_ROTATION = "EndedRotation",
    ENCROACHING_ON = "EncroachingOn",
    ENCROACHED_BY = "EncroachedBy",
    FELL_OUT_OF_WORLD = "FellOutOfWorld",
    ZONE_CHANGE = "ZoneChange",
    ACTOR_ENTERED = "ActorEntered",
    ACTOR_LEAVING = "ActorLeaving",
    KEY_FRAME_REACHED = "KeyFrameReached",
    INTERPOLATE_END = "InterpolateEnd",
    UPDATE_CAMERA = "UpdateCamera",
    FINISHED_INTERPOLATION = "FinishedInterpolation",

    FOOT_ZONE_CHANGE = "FootZoneChange",
    HEAD_ZONE_CHANGE = "HeadZoneChange",
    PAIN_TIMER = "PainTimer",
    SPEECH_TIMER = "SpeechTimer",
    UPDATE_EYE_HEIGHT = "UpdateEyeHeight",
    SEE_PLAYER = "SeePlayer",
    ENEMY_NOT_VISIBLE = "EnemyNotVisible",
    HEAR_NOISE = "HearNoise",
    MAY_FALL = "MayFall",
    LONG_FALL = "LongFall",
    MOUNT = "Mount",
    DO_JUMP = "DoJump",
    ALTER_DESTINATION = "AlterDestination",
    UPDATE_TACTICS = "UpdateTactics",
    SPECIAL_HANDLING = "SpecialHandling",
    SPECIAL_COST = "SpecialCost",

    PLAYER_INPUT = "PlayerInput",
    PLAYER_TICK = "PlayerTick",
    POSSESS = "Possess",
    PLAYER_CALC_VIEW = "PlayerCalcView",
    VIEW_FLASH = "ViewFlash",
    KEY_EVENT = "KeyEvent",
    KEY_TYPE = "KeyType",
    MESSAGE = "Message",
    RESET = "Reset",
    PRE_RENDER = "PreRender",
    RENDER_OVERLAYS = "RenderOverlays",
    POST_RENDER = "PostRender",
    VIDEO_CHANGE = "VideoChange",
    DRAW_LEVEL_INFO = "DrawLevelInfo",
    NOTIFY_LEVEL_CHANGE = "NotifyLevelChange",
    PRE_CLIENT_TRAVEL = "PreClientTravel",
    INIT_GAME = "InitGame",
    DETAIL_CHANGE = "DetailChange",
    LOGIN = "Login",
    TRAVEL_PRE_ACCEPT = "TravelPreAccept",
    ACCEPT_INVENTORY = "AcceptInventory",
    TRAVEL_POST_ACCEPT = "TravelPostAccept",
    POST_LOGIN = "PostLogin",
}
