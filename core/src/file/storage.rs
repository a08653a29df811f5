//! Where pages come from.

use core::convert::Infallible;

use embedded_io::{Read, ReadExactError, Seek, SeekFrom};

use super::{Damage, PAGE_SIZE, Page, ReadError};

/// Numbered sectors of 512 bytes, unchecked: a file, a card, or a stretch of flash.
pub trait Storage {
    /// Why the device can fail.
    type Error;

    /// Reads one sector. One that lies past the end is [`Damage::Truncated`].
    fn read(&mut self, sector: u32, into: &mut Page) -> Result<(), ReadError<Self::Error>>;
}

impl<S: Storage + ?Sized> Storage for &mut S {
    type Error = S::Error;

    fn read(&mut self, sector: u32, into: &mut Page) -> Result<(), ReadError<S::Error>> {
        (**self).read(sector, into)
    }
}

impl Storage for &[u8] {
    type Error = Infallible;

    fn read(&mut self, sector: u32, into: &mut Page) -> Result<(), ReadError<Infallible>> {
        *into = *self.as_chunks().0.get(sector as usize).ok_or(Damage::Truncated)?;
        Ok(())
    }
}

/// Storage on anything that embedded-io can seek in and read.
#[derive(Debug)]
pub struct IoStorage<T>(pub T);

impl<T: Read + Seek> Storage for IoStorage<T> {
    type Error = T::Error;

    fn read(&mut self, sector: u32, into: &mut Page) -> Result<(), ReadError<T::Error>> {
        let start = SeekFrom::Start(u64::from(sector) * PAGE_SIZE as u64);
        self.0.seek(start).map_err(ReadError::Storage)?;
        self.0.read_exact(into).map_err(|error| match error {
            ReadExactError::UnexpectedEof => Damage::Truncated.into(),
            ReadExactError::Other(error) => ReadError::Storage(error),
        })
    }
}
