//! What the program does when it is started by a double click: it opens the board page.

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::net::{Ipv4Addr, TcpListener};

use super::serve::USUAL_PORT;

/// Windows makes a console for a program that is clicked on. A shell would be sharing it.
#[cfg(windows)]
#[allow(unsafe_code, reason = "only Windows knows who shares a console")]
fn is_alone_in_its_console() -> bool {
    let mut processes = [0; 2];
    // SAFETY: it writes at most as many numbers as it is told there is room for.
    unsafe {
        windows_sys::Win32::System::Console::GetConsoleProcessList(processes.as_mut_ptr(), 2) == 1
    }
}

#[cfg(not(windows))]
fn is_alone_in_its_console() -> bool {
    false
}

/// A GUI that starts an engine gives it a console of its own too, but writes to it through a pipe.
pub fn has_started_this() -> bool {
    is_alone_in_its_console() && io::stdin().is_terminal()
}

/// An error would vanish with the window, so a port that is taken must not be one.
pub fn arguments() -> [OsString; 5] {
    let is_free = TcpListener::bind((Ipv4Addr::LOCALHOST, USUAL_PORT)).is_ok();
    let port = if is_free { USUAL_PORT } else { 0 };
    ["serve", "--generate", "--open", "--port", &port.to_string()].map(OsString::from)
}
