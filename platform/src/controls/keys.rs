//! Maps winit's keys and mouse buttons to the engine's keys.

use wandwork_engine::Key;
use winit::event::MouseButton;
use winit::keyboard::KeyCode;

/// A key, a mouse button, or a notch of the wheel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Button {
    /// A key by its physical position on a US keyboard, so that W, A, S and D lie together in every layout.
    Key(KeyCode),
    Mouse(MouseButton),
    WheelUp,
    WheelDown,
}

pub(crate) fn key(button: Button) -> Option<Key> {
    Key::from_name(match button {
        Button::Key(code) => name(code)?,
        Button::Mouse(MouseButton::Left) => "LeftMouse",
        Button::Mouse(MouseButton::Right) => "RightMouse",
        Button::Mouse(MouseButton::Middle) => "MiddleMouse",
        // The engine has no names for the side buttons, so they take the names of Windows' codes for them.
        Button::Mouse(MouseButton::Back) => "Unknown05",
        Button::Mouse(MouseButton::Forward) => "Unknown06",
        Button::Mouse(MouseButton::Other(_)) => return None,
        Button::WheelUp => "MouseWheelUp",
        Button::WheelDown => "MouseWheelDown",
    })
}

#[rustfmt::skip]
fn name(code: KeyCode) -> Option<&'static str> {
    use KeyCode::*;
    Some(match code {
        KeyA => "A", KeyB => "B", KeyC => "C", KeyD => "D", KeyE => "E", KeyF => "F", KeyG => "G",
        KeyH => "H", KeyI => "I", KeyJ => "J", KeyK => "K", KeyL => "L", KeyM => "M", KeyN => "N",
        KeyO => "O", KeyP => "P", KeyQ => "Q", KeyR => "R", KeyS => "S", KeyT => "T", KeyU => "U",
        KeyV => "V", KeyW => "W", KeyX => "X", KeyY => "Y", KeyZ => "Z",
        Digit0 => "0", Digit1 => "1", Digit2 => "2", Digit3 => "3", Digit4 => "4", Digit5 => "5",
        Digit6 => "6", Digit7 => "7", Digit8 => "8", Digit9 => "9",
        Numpad0 => "NumPad0", Numpad1 => "NumPad1", Numpad2 => "NumPad2", Numpad3 => "NumPad3",
        Numpad4 => "NumPad4", Numpad5 => "NumPad5", Numpad6 => "NumPad6", Numpad7 => "NumPad7",
        Numpad8 => "NumPad8", Numpad9 => "NumPad9",
        F1 => "F1", F2 => "F2", F3 => "F3", F4 => "F4", F5 => "F5", F6 => "F6", F7 => "F7", F8 => "F8",
        F9 => "F9", F10 => "F10", F11 => "F11", F12 => "F12", F13 => "F13", F14 => "F14", F15 => "F15",
        F16 => "F16", F17 => "F17", F18 => "F18", F19 => "F19", F20 => "F20", F21 => "F21", F22 => "F22",
        F23 => "F23", F24 => "F24",
        ArrowUp => "Up", ArrowDown => "Down", ArrowLeft => "Left", ArrowRight => "Right",
        ShiftLeft | ShiftRight => "Shift", ControlLeft | ControlRight => "Ctrl",
        AltLeft | AltRight => "Alt", Enter | NumpadEnter => "Enter", Space => "Space", Tab => "Tab",
        Escape => "Escape", Backspace => "Backspace", CapsLock => "CapsLock", NumLock => "NumLock",
        ScrollLock => "ScrollLock", Pause => "Pause", PrintScreen => "PrintScrn", Insert => "Insert",
        Delete => "Delete", Home => "Home", End => "End", PageUp => "PageUp", PageDown => "PageDown",
        NumpadMultiply => "GreyStar", NumpadAdd => "GreyPlus", NumpadSubtract => "GreyMinus",
        NumpadDivide => "GreySlash", NumpadDecimal => "NumPadPeriod", NumpadComma => "Separator",
        Backquote => "Tilde", Minus => "Minus", Equal => "Equals", BracketLeft => "LeftBracket",
        BracketRight => "RightBracket", Backslash => "Backslash", Semicolon => "Semicolon",
        Quote => "SingleQuote", Comma => "Comma", Period => "Period", Slash => "Slash",
        _ => return None,
    })
}

#[test]
fn keys_have_windows_virtual_key_codes() {
    use KeyCode::*;
    let known = [(KeyW, 87), (Digit0, 48), (Numpad9, 105), (F24, 135), (ArrowUp, 38), (ControlRight, 17)];
    let odd = [(Backquote, 192), (Quote, 222), (Equal, 187), (NumpadDivide, 111), (PrintScreen, 44)];
    for (code, number) in known.into_iter().chain(odd) {
        assert_eq!(key(Button::Key(code)).map(Key::code), Some(number), "{code:?}");
    }
    assert_eq!(key(Button::Key(SuperLeft)), None);
}
