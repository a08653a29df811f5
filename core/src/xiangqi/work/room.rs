//! Typed views of the caller's bytes.

use bytemuck::Pod;

use super::Stop;

/// A task's room, from which it takes one array after another.
pub struct Room<'a>(&'a mut [u8]);

impl<'a> Room<'a> {
    /// Every array starts on a cache line.
    const ALIGN: usize = 64;

    /// The room in these bytes.
    pub fn new(bytes: &'a mut [u8]) -> Self {
        Self(bytes)
    }

    /// The bytes that [`take`](Self::take) uses up.
    pub const fn size<T>(count: usize) -> usize {
        count.saturating_mul(size_of::<T>()).div_ceil(Self::ALIGN).saturating_mul(Self::ALIGN)
    }

    /// The next `count` values, with any contents.
    pub fn take<T: Pod>(&mut self, count: usize) -> Result<&'a mut [T], Stop> {
        let bytes = self.0.split_off_mut(..Self::size::<T>(count)).ok_or(Stop::Memory)?;
        bytemuck::try_cast_slice_mut(&mut bytes[..count * size_of::<T>()]).or(Err(Stop::Memory))
    }
}

/// Bytes from a shelf, as the values that were written there.
#[inline(always)]
pub fn view<T: Pod>(bytes: &[u8]) -> Result<&[T], Stop> {
    if bytes.is_empty() { Ok(&[]) } else { bytemuck::try_cast_slice(bytes).or(Err(Stop::Memory)) }
}
