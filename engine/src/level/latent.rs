//! The latent actions that state code can wait for. The numbers are retail's own codes, and saved games hold them.

pub(crate) const NONE: u32 = 0;
pub(crate) const INTERPOLATION: u32 = 302;
pub(crate) const SLEEP: u32 = 384;
pub(crate) const ANIMATION: u32 = 385;
pub(crate) const MOVE_TO: u32 = 501;
pub(crate) const MOVE_TOWARD: u32 = 503;
pub(crate) const STRAFE_TO: u32 = 505;
pub(crate) const STRAFE_FACING: u32 = 507;
pub(crate) const TURN_TO: u32 = 509;
pub(crate) const TURN_TOWARD: u32 = 511;
pub(crate) const LANDING: u32 = 528;

/// The script function that starts an action.
pub(crate) fn name(code: u32) -> &'static str {
    match code {
        INTERPOLATION => "FinishInterpolation",
        SLEEP => "Sleep",
        ANIMATION => "FinishAnim",
        MOVE_TO => "MoveTo",
        MOVE_TOWARD => "MoveToward",
        STRAFE_TO => "StrafeTo",
        STRAFE_FACING => "StrafeFacing",
        TURN_TO => "TurnTo",
        TURN_TOWARD => "TurnToward",
        LANDING => "WaitForLanding",
        _ => "None",
    }
}
