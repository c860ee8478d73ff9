//! A row of a launcher page.

use std::path::PathBuf;

use super::{Launcher, Page};

pub(super) struct Row {
    pub(super) label: String,
    pub(super) value: String,
    /// Whether left and right step through the row's values.
    pub(super) is_dial: bool,
    /// Whether the row is tall, with room for `picture`.
    pub(super) is_card: bool,
    pub(super) picture: Option<PathBuf>,
    pub(super) on_use: Handler,
}

/// Runs when a row is used. Its second argument is -1 for left, and 1 for right or a press.
type Handler = Box<dyn FnOnce(&mut Launcher, i32)>;

impl Row {
    pub(super) fn button(
        label: impl Into<String>,
        value: impl Into<String>,
        on_use: impl FnOnce(&mut Launcher) + 'static,
    ) -> Self {
        Self { is_dial: false, ..Self::dial(label, value, |launcher, _| on_use(launcher)) }
    }

    pub(super) fn dial(
        label: impl Into<String>,
        value: impl Into<String>,
        on_use: impl FnOnce(&mut Launcher, i32) + 'static,
    ) -> Self {
        Self {
            label: label.into(),
            value: value.into(),
            is_dial: true,
            is_card: false,
            picture: None,
            on_use: Box::new(on_use),
        }
    }

    /// A button that opens another page.
    pub(super) fn link(label: &str, value: impl Into<String>, page: Page) -> Self {
        Self::button(label, value, |launcher| launcher.open_page(page))
    }
}
