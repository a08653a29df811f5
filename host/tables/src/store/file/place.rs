//! Where a file's bytes are.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use canju_core::file::{Damage, Header, PAGE_SIZE, Page, ReadError};

use super::ReadFailure;
use crate::Error;
use crate::store::handles::{Handle, read_at};
use crate::store::{LaterParts, Vault};

/// A file, or a part of a pack.
#[derive(Clone, Debug)]
pub struct Place {
    path: PathBuf,
    /// The sector at which it starts, if it is one of several in a pack.
    within: Option<u32>,
    /// What holds it, if no file system does. Its path is then its name there.
    vault: Option<Arc<dyn Vault>>,
    /// They are looked for once a file proves shorter than its header says.
    later_parts: Arc<OnceLock<LaterParts>>,
}

impl Place {
    /// A file of its own.
    pub fn file(path: PathBuf) -> Self {
        Self { path, within: None, vault: None, later_parts: Arc::default() }
    }

    pub(crate) fn in_vault(vault: Arc<dyn Vault>, name: &str) -> Self {
        Self { vault: Some(vault), ..Self::file(name.into()) }
    }

    /// The file that starts at this sector of this one, which is a pack.
    pub(crate) fn member(&self, sector: u32) -> Self {
        Self { within: Some(sector), ..self.clone() }
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    fn length(&self, handle: &Handle) -> io::Result<u64> {
        match &self.vault {
            Some(vault) => {
                vault.length(&self.path.to_string_lossy()).ok_or(io::ErrorKind::NotFound.into())
            }
            None => Ok(handle.file(&self.path)?.metadata()?.len()),
        }
    }

    fn offset(&self, page: u32) -> u64 {
        (u64::from(self.within.unwrap_or(0)) + u64::from(page)) * PAGE_SIZE as u64
    }

    pub(super) fn blame(&self, failure: ReadFailure) -> Error {
        let path = self.path.clone();
        let parts = self.later_parts.get().inspect(|parts| parts.close());
        match (failure, parts.and_then(LaterParts::missing)) {
            (ReadError::Damaged(damage @ Damage::Truncated), Some(part)) => {
                let reason = format!("{damage}, or its part {} is missing", part.display());
                Error::Damaged { path, reason }
            }
            (ReadError::Storage(source), _) => Error::Io { action: "read", path, source },
            (ReadError::Damaged(damage), _) => Error::Damaged { path, reason: damage.to_string() },
        }
    }

    pub(super) fn read(
        &self,
        handle: &Handle,
        first: u32,
        into: &mut [Page],
    ) -> Result<(), ReadFailure> {
        let (offset, into) = (self.offset(first), into.as_flattened_mut());
        let read = match &self.vault {
            Some(vault) => vault.read(&self.path.to_string_lossy(), offset, into),
            None => self.read_files(handle, offset, into),
        };
        read.map_err(|error| {
            let cut = error.kind() == io::ErrorKind::UnexpectedEof;
            if cut { Damage::Truncated.into() } else { ReadError::Storage(error) }
        })
    }

    fn read_files(&self, handle: &Handle, offset: u64, mut into: &mut [u8]) -> io::Result<()> {
        if let Some(parts) = self.later_parts.get() {
            into = parts.read(offset, into)?;
        }
        if into.is_empty() { Ok(()) } else { read_at(&*handle.file(&self.path)?, offset, into) }
    }

    pub(super) fn header(&self, handle: &Handle) -> Result<(Page, Header), ReadFailure> {
        let mut first = [[0; PAGE_SIZE]];
        self.read(handle, 0, &mut first)?;
        let header = Header::parse(&first[0])?;
        let mut length = self.length(handle).map_err(ReadError::Storage)?;
        let end = self.offset(header.pages);
        if length < end && self.vault.is_none() {
            length =
                self.later_parts.get_or_init(|| LaterParts::of(&self.path)).end().unwrap_or(length);
        }
        if length < end {
            Err(Damage::Truncated.into())
        } else if length > end && self.within.is_none() {
            Err(Damage::Malformed("length").into())
        } else {
            Ok((first[0], header))
        }
    }
}
