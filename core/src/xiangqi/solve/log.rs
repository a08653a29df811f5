//! Records whose number cannot be foreseen. A block's are kept in as many parts as they need.

use bytemuck::Pod;

use super::memory::LOG_PART_BYTES;
use super::memory::slot;
use super::shelf::Logs;
use crate::xiangqi::work::{Desk, Room, Stop, view};

/// Adds records to one block's log.
pub struct Log<'a, T> {
    shelf: Logs<T>,
    block: usize,
    /// No part below this one is free.
    part: usize,
    records: &'a mut [T],
    len: usize,
}

impl<'a, T: Pod> Log<'a, T> {
    pub fn new(room: &mut Room<'a>, shelf: Logs<T>, block: usize) -> Result<Self, Stop> {
        Ok(Self {
            shelf,
            block,
            part: 0,
            records: room.take(LOG_PART_BYTES / size_of::<T>())?,
            len: 0,
        })
    }

    pub fn push(&mut self, desk: &mut dyn Desk, record: T) -> Result<(), Stop> {
        if self.len == self.records.len() {
            self.flush(desk)?;
        }
        self.records[self.len] = record;
        self.len += 1;
        Ok(())
    }

    /// Puts all that has been pushed on the shelf.
    pub fn flush(&mut self, desk: &mut dyn Desk) -> Result<(), Stop> {
        while self.len > 0 {
            let key = self.shelf.part(self.block, self.part);
            self.part += 1;
            desk.open(slot::LOG, key)?;
            if desk.bytes(slot::LOG).is_empty() {
                desk.write(key, bytemuck::cast_slice(&self.records[..self.len]))?;
                self.len = 0;
            }
        }
        Ok(())
    }
}

/// Takes the records of a block's log one by one.
pub struct LogReader<T> {
    shelf: Logs<T>,
    block: usize,
    slot: usize,
    /// The parts that have been opened, and the records that have been taken from the latest.
    parts: usize,
    taken: usize,
}

impl<T: Pod> LogReader<T> {
    /// It has one of the desk's slots to itself.
    pub fn new(shelf: Logs<T>, block: usize, slot: usize) -> Self {
        Self { shelf, block, slot, parts: 0, taken: 0 }
    }

    pub fn next(&mut self, desk: &mut dyn Desk) -> Result<Option<T>, Stop> {
        if self.parts > 0
            && let Some(&record) = view(desk.bytes(self.slot))?.get(self.taken)
        {
            self.taken += 1;
            return Ok(Some(record));
        }
        desk.open(self.slot, self.shelf.part(self.block, self.parts))?;
        self.parts += 1;
        self.taken = 1;
        Ok(view(desk.bytes(self.slot))?.first().copied())
    }
}

/// Visits the parts of a block's log, in the order in which they were written.
pub fn each_part<T: Pod>(
    desk: &mut dyn Desk,
    shelf: Logs<T>,
    block: usize,
    mut visit: impl FnMut(&[T]) -> Result<(), Stop>,
) -> Result<(), Stop> {
    for part in 0.. {
        desk.open(slot::LOG, shelf.part(block, part))?;
        match view(desk.bytes(slot::LOG))? {
            [] => break,
            records => visit(records)?,
        }
    }
    Ok(())
}

/// Copies a block's log to the start of `room`, and gives the number of its records.
pub fn read_into<T: Pod>(
    desk: &mut dyn Desk,
    shelf: Logs<T>,
    block: usize,
    room: &mut [T],
) -> Result<usize, Stop> {
    let mut len = 0;
    each_part(desk, shelf, block, |records: &[T]| {
        room.get_mut(len..len + records.len()).ok_or(Stop::Memory)?.copy_from_slice(records);
        len += records.len();
        Ok(())
    })?;
    Ok(len)
}

/// The number of records in a block's log.
pub fn length<T: Pod>(desk: &mut dyn Desk, shelf: Logs<T>, block: usize) -> Result<usize, Stop> {
    let mut length = 0;
    each_part(desk, shelf, block, |records: &[T]| {
        length += records.len();
        Ok(())
    })?;
    Ok(length)
}
