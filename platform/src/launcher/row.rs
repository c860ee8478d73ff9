//! A row of a launcher page.

use std::path::PathBuf;

use super::{Launcher, LauncherAction, Page};

pub(super) struct Row {
    pub(super) label: String,
    pub(super) value: String,
    pub(super) kind: Kind,
    /// What can be used: either one control with no label, which is the whole row, or buttons within the row.
    pub(super) controls: Vec<Control>,
    /// A sentence that is shown under the list while the row is selected.
    pub(super) help: String,
}

pub(super) enum Kind {
    Plain,
    /// Left and right step through the row's values.
    Dial,
    /// A line of a long text, which is a row so that a gamepad can scroll to it.
    Line,
    /// A tall row with a picture. `remark` is a last line, which `is_warning` makes red.
    Card {
        picture: Option<PathBuf>,
        remark: String,
        is_warning: bool,
    },
}

pub(super) struct Control {
    pub(super) label: String,
    pub(super) on_use: Handler,
}

/// Runs when a control is used. Its second argument is -1 for left, and 1 for right or a press.
type Handler = Box<dyn FnOnce(&mut Launcher, i32)>;

impl Control {
    pub(super) fn new(label: impl Into<String>, on_use: impl FnOnce(&mut Launcher) + 'static) -> Self {
        Self { label: label.into(), on_use: Box::new(|launcher, _| on_use(launcher)) }
    }
}

impl Row {
    pub(super) fn with_buttons(
        label: impl Into<String>,
        value: impl Into<String>,
        controls: Vec<Control>,
    ) -> Self {
        Self { label: label.into(), value: value.into(), kind: Kind::Plain, controls, help: String::new() }
    }

    pub(super) fn button(
        label: impl Into<String>,
        value: impl Into<String>,
        on_use: impl FnOnce(&mut Launcher) + 'static,
    ) -> Self {
        Self::with_buttons(label, value, vec![Control::new("", on_use)])
    }

    pub(super) fn dial(
        label: impl Into<String>,
        value: impl Into<String>,
        on_use: impl FnOnce(&mut Launcher, i32) + 'static,
    ) -> Self {
        let control = Control { label: String::new(), on_use: Box::new(on_use) };
        Self { kind: Kind::Dial, ..Self::with_buttons(label, value, vec![control]) }
    }

    pub(super) fn switch(
        label: impl Into<String>,
        is_on: bool,
        flip: impl FnOnce(&mut Launcher) + 'static,
    ) -> Self {
        Self::dial(label, if is_on { "On" } else { "Off" }, |launcher, _| flip(launcher))
    }

    /// A button that opens another page.
    pub(super) fn link(label: &str, value: impl Into<String>, page: Page) -> Self {
        Self::button(label, value, |launcher| launcher.open_page(page))
    }

    /// A button that asks something of the window.
    pub(super) fn action(label: &str, action: LauncherAction) -> Self {
        Self::button(label, "", |launcher| launcher.action = Some(action))
    }

    pub(super) fn card(self, picture: Option<PathBuf>) -> Self {
        Self { kind: Kind::Card { picture, remark: String::new(), is_warning: false }, ..self }
    }

    pub(super) fn help(self, help: impl Into<String>) -> Self {
        Self { help: help.into(), ..self }
    }

    pub(super) fn has_buttons(&self) -> bool {
        self.controls.iter().any(|control| !control.label.is_empty())
    }
}
