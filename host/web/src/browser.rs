//! What the module asks of the browser.

#![allow(unsafe_code, reason = "imports can only be declared and called so")]

use std::io;

use canju_tables::store::Vault;

mod imports {
    // SAFETY: module.js defines these, and touches only the bytes that it is pointed to.
    #[link(wasm_import_module = "browser")]
    unsafe extern "C" {
        pub safe fn advance(done: f64);
        pub safe fn reply(text: *const u8, bytes: usize);
        pub safe fn keep(name: *const u8, name_bytes: usize, file: *const u8, bytes: usize);
        /// It is negative if there is no such file. The empty name stands for the list of names.
        pub safe fn length(name: *const u8, name_bytes: usize) -> f64;
        pub safe fn is_far(material: *const u8, bytes: usize) -> bool;
        /// Gives the bytes that it has read, or a negative number if it could not.
        pub fn read(
            name: *const u8,
            name_bytes: usize,
            offset: f64,
            into: *mut u8,
            bytes: usize,
        ) -> f64;
        pub fn input(into: *mut u8);
    }
}

/// Tells the page what share of a table is solved.
pub fn advance(done: f64) {
    imports::advance(done);
}

pub fn reply(text: &str) {
    imports::reply(text.as_ptr(), text.len());
}

/// Hands a finished file to the page.
pub fn keep(name: &str, file: &[u8]) {
    imports::keep(name.as_ptr(), name.len(), file.as_ptr(), file.len());
}

/// Whether a table is in the library beside the page, and not in the browser.
pub fn is_far(material: &str) -> bool {
    imports::is_far(material.as_ptr(), material.len())
}

/// The request and its file, which have so many bytes together.
pub fn input(bytes: usize) -> Vec<u8> {
    let mut input = vec![0; bytes];
    // SAFETY: the browser writes the bytes that it has just announced.
    unsafe { imports::input(input.as_mut_ptr()) };
    input
}

/// The files that the page has.
#[derive(Debug)]
pub struct Storage;

impl Vault for Storage {
    fn names(&self) -> Vec<String> {
        let mut list = vec![0; self.length("").unwrap_or(0) as usize];
        let list = self.read("", 0, &mut list).map(|()| list).unwrap_or_default();
        String::from_utf8_lossy(&list).lines().map(str::to_owned).collect()
    }

    fn length(&self, name: &str) -> Option<u64> {
        let length = imports::length(name.as_ptr(), name.len());
        (length >= 0.0).then_some(length as u64)
    }

    fn read(&self, name: &str, offset: u64, into: &mut [u8]) -> io::Result<()> {
        // SAFETY: the browser writes at most `into.len()` bytes there.
        let read = unsafe {
            imports::read(name.as_ptr(), name.len(), offset as f64, into.as_mut_ptr(), into.len())
        };
        if read < 0.0 {
            // This is no sign of damage: the bytes may only be yet to come.
            return Err(io::ErrorKind::Other.into());
        }
        if read as usize == into.len() { Ok(()) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
    }
}
