//! Closes the console that Windows opens for a program that is started by a click.
//!
//! The executable is a console program, since a terminal neither waits for any other kind nor shows its output. The
//! standard library has no way to leave a console, so this file calls Windows itself.

#![expect(unsafe_code, reason = "it calls three functions of Windows")]

use std::io::{IsTerminal, stderr, stdin, stdout};

use windows_sys::Win32::System::Console::{
    FreeConsole, GetConsoleProcessList, STD_ERROR_HANDLE, STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, SetStdHandle,
};

/// Leaves the console if no other process uses it, which closes it. A terminal's console has its shell too, and so is
/// kept. Pipes and files are kept in any case. Call this before any other thread is started.
pub(crate) fn close_if_own() {
    let mut processes = [0; 2];
    // SAFETY: The pointer is to an array of as many process ids as the count says.
    if unsafe { GetConsoleProcessList(processes.as_mut_ptr(), processes.len() as u32) } != 1 {
        return;
    }
    let streams = [
        (STD_INPUT_HANDLE, stdin().is_terminal()),
        (STD_OUTPUT_HANDLE, stdout().is_terminal()),
        (STD_ERROR_HANDLE, stderr().is_terminal()),
    ];
    // Leaving the console closes its handles, and Windows may give their numbers to files that are opened later. So
    // they are unset first, and what is printed afterwards is dropped.
    for (stream, _) in streams.into_iter().filter(|&(_, is_console)| is_console) {
        // SAFETY: A null handle is valid here, and means that there is no such stream.
        unsafe { SetStdHandle(stream, std::ptr::null_mut()) };
    }
    // SAFETY: Nothing holds a handle of the console, since the standard library asks for one at each use.
    unsafe { FreeConsole() };
}
