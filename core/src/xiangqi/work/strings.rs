//! Strings of bytes under keys, in one slice.
//!
//! The records lie at the front, sorted by key, and the strings are stacked from the back. When the
//! two meet, the gaps that old strings have left are closed.

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};

use super::Stop;

/// Everything is a whole number of these, and so is aligned to 16.
type Unit = u128;
const UNIT: usize = size_of::<Unit>();

/// Where a key's string is. It takes one unit.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Record {
    key: u64,
    first_unit: u32,
    bytes: u32,
}

pub struct Strings<'a> {
    units: &'a mut [Unit],
    records: usize,
    /// The first unit of the stack of strings.
    top: usize,
}

impl<'a> Strings<'a> {
    pub fn new(memory: &'a mut [u8]) -> Self {
        let (_, units, _) = bytemuck::pod_align_to_mut::<u8, Unit>(memory);
        let top = units.len().min(u32::MAX as usize);
        Self { units: &mut units[..top], records: 0, top }
    }

    fn records(&self) -> &[Record] {
        cast_slice(&self.units[..self.records])
    }

    fn records_mut(&mut self) -> &mut [Record] {
        cast_slice_mut(&mut self.units[..self.records])
    }

    /// The place of a key's record, or else where it would go.
    fn find(&self, key: u64) -> Result<usize, usize> {
        self.records().binary_search_by_key(&key, |record| record.key)
    }

    /// A key's string, which is empty if it has none.
    pub fn get(&self, key: u64) -> &[u8] {
        let record = self.find(key).map_or(Record::zeroed(), |place| self.records()[place]);
        &cast_slice(&self.units[record.first_unit as usize..])[..record.bytes as usize]
    }

    /// Replaces a key's string.
    pub fn set(&mut self, key: u64, string: &[u8]) -> Result<(), Stop> {
        self.remove(key);
        if string.is_empty() {
            return Ok(());
        }
        let bytes = u32::try_from(string.len()).or(Err(Stop::Memory))?;
        let units = string.len().div_ceil(UNIT);
        if !self.has_room_for(units) {
            self.close_gaps();
        }
        if !self.has_room_for(units) {
            return Err(Stop::Memory);
        }
        self.top -= units;
        cast_slice_mut(&mut self.units[self.top..])[..string.len()].copy_from_slice(string);

        let (Ok(place) | Err(place)) = self.find(key);
        self.units.copy_within(place..self.records, place + 1);
        self.records += 1;
        self.records_mut()[place] = Record { key, first_unit: self.top as u32, bytes };
        Ok(())
    }

    pub fn remove(&mut self, key: u64) {
        if let Ok(place) = self.find(key) {
            self.units.copy_within(place + 1..self.records, place);
            self.records -= 1;
        }
    }

    /// Removes the strings whose keys are not to be kept.
    pub fn retain(&mut self, keep: impl Fn(u64) -> bool) {
        let records = self.records_mut();
        let mut kept = 0;
        for place in 0..records.len() {
            records[kept] = records[place];
            kept += usize::from(keep(records[place].key));
        }
        self.records = kept;
        if kept == 0 {
            self.top = self.units.len();
        }
    }

    /// Whether a string of so many units fits, with its record.
    fn has_room_for(&self, units: usize) -> bool {
        units < self.top - self.records
    }

    fn close_gaps(&mut self) {
        self.records_mut().sort_unstable_by_key(|record| core::cmp::Reverse(record.first_unit));
        self.top = self.units.len();
        for place in 0..self.records {
            let Record { first_unit, bytes, .. } = self.records()[place];
            let first = first_unit as usize;
            let units = (bytes as usize).div_ceil(UNIT);
            self.top -= units;
            self.units.copy_within(first..first + units, self.top);
            self.records_mut()[place].first_unit = self.top as u32;
        }
        self.records_mut().sort_unstable_by_key(|record| record.key);
    }
}
