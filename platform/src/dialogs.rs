//! The system's own dialogs.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver};

/// What a file dialog is to choose. Only macOS has one that takes either.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PathKind {
    File,
    Folder,
}

/// Opens a file dialog, which answers once it is closed. The window goes on meanwhile.
pub(crate) fn ask_for_path(kind: PathKind, title: &str) -> Receiver<Option<PathBuf>> {
    let (sender, receiver) = mpsc::channel();
    let answer = move |picked: Option<rfd::FileHandle>| sender.send(picked.map(PathBuf::from));
    // macOS wants the dialog to be made on the window's thread, though any may wait for it.
    let dialog = rfd::AsyncFileDialog::new().set_title(title);
    match kind {
        PathKind::File => {
            let picking = dialog.pick_file();
            std::thread::spawn(move || answer(pollster::block_on(picking)))
        }
        PathKind::Folder => {
            let picking = dialog.pick_folder();
            std::thread::spawn(move || answer(pollster::block_on(picking)))
        }
    };
    receiver
}

/// Shows an error in a message box, and waits until that is closed. It needs no graphics driver. On Linux it needs
/// `zenity`, and does nothing without it.
pub fn show_error(text: &str) {
    rfd::MessageDialog::new()
        .set_level(rfd::MessageLevel::Error)
        .set_title("Wandwork")
        .set_description(text)
        .show();
}
