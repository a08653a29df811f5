//! A host for a system that has no threads, no clock and no files: a browser.

use std::cell::RefCell;
use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};
use std::rc::Rc;

use bytemuck::{Pod, Zeroable};
use canju_core::file::Page;
use canju_core::xiangqi::work::{
    Desk, Host, Key, LoneTask, SLOTS, Shelf, Stop, TableFile, Tally, Task,
};

use super::Explaining;
use super::pages::ReadAhead;
use crate::{Error, Rules, Tablebase};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Line([u8; 64]);

/// Bytes that are aligned as a room's or a string's must be.
#[derive(Default)]
struct Aligned {
    lines: Vec<Line>,
    length: usize,
}

impl Aligned {
    /// Changes the length, and gives the bytes, with any contents.
    fn resize(&mut self, length: usize) -> Result<&mut [u8], Stop> {
        let count = length.div_ceil(size_of::<Line>());
        if count > self.lines.len() {
            self.lines = Vec::new();
            self.lines = bytemuck::try_zeroed_vec(count).or(Err(Stop::Memory))?;
        }
        self.length = length;
        Ok(&mut bytemuck::cast_slice_mut(&mut self.lines)[..length])
    }

    fn bytes(&self) -> &[u8] {
        &bytemuck::cast_slice(&self.lines)[..self.length]
    }
}

/// Keys are looked up for every row, and come from nobody who could choose them to collide.
#[derive(Default)]
struct KeyHasher(u64);

impl Hasher for KeyHasher {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u64(byte.into()));
    }

    fn write_u64(&mut self, number: u64) {
        self.0 = (self.0 ^ number).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(32);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

type Strings = HashMap<Key, Rc<Aligned>, BuildHasherDefault<KeyHasher>>;

struct PlainDesk<'a> {
    tables: &'a Tablebase,
    /// By the shelves' numbers.
    shelves: RefCell<Vec<Strings>>,
    open: Vec<Option<Rc<Aligned>>>,
    pages: ReadAhead,
    /// The reason for a [`Stop::Host`].
    fault: RefCell<Option<Error>>,
}

/// A [`Host`] that keeps everything in memory, and runs the tasks one after another.
pub struct PlainHost<'a> {
    desk: PlainDesk<'a>,
    room: Aligned,
}

impl<'a> PlainHost<'a> {
    pub fn new(tables: &'a Tablebase) -> Self {
        let desk = PlainDesk {
            tables,
            shelves: RefCell::new(vec![Strings::default(); 256]),
            open: vec![None; SLOTS],
            pages: ReadAhead::default(),
            fault: RefCell::default(),
        };
        Self { desk, room: Aligned::default() }
    }
}

impl Explaining for PlainHost<'_> {
    fn error(&self, stop: Stop) -> Error {
        if let Stop::Damaged(file, damage) = stop {
            let opened = self.desk.tables.file(file.material, file.content);
            return opened.map_or_else(|error| error, |file| file.blame(damage));
        }
        self.desk.fault.take().unwrap_or_else(|| Error::Stopped(stop.to_string()))
    }
}

impl Host for PlainHost<'_> {
    fn pass(
        &mut self,
        name: &'static str,
        tasks: usize,
        room: usize,
        task: &Task<'_>,
    ) -> Result<Tally, Stop> {
        let mut tally = Tally::NONE;
        for number in 0..tasks {
            self.alone(name, room, &mut |desk, room| {
                tally = tally.merge(task(number, desk, room)?);
                Ok(())
            })?;
        }
        Ok(tally)
    }

    fn alone(&mut self, _: &'static str, room: usize, step: &mut LoneTask<'_>) -> Result<(), Stop> {
        let outcome = step(&mut self.desk, self.room.resize(room)?);
        self.desk.open.fill(None);
        outcome
    }

    fn clear(&mut self, shelf: Shelf) {
        self.desk.shelves.get_mut()[usize::from(shelf.number())].clear();
    }

    fn rules(&self) -> Rules {
        self.desk.tables.rules()
    }
}

impl Desk for PlainDesk<'_> {
    fn open(&mut self, slot: usize, key: Key) -> Result<(), Stop> {
        let strings = &self.shelves.get_mut()[usize::from(key.shelf().number())];
        *self.open.get_mut(slot).ok_or(Stop::Memory)? = strings.get(&key).cloned();
        Ok(())
    }

    fn bytes(&self, slot: usize) -> &[u8] {
        match self.open.get(slot) {
            Some(Some(string)) => string.bytes(),
            _ => bytemuck::cast_slice::<Line, u8>(&[]),
        }
    }

    fn close(&mut self, slot: usize) {
        if let Some(open) = self.open.get_mut(slot) {
            *open = None;
        }
    }

    fn write(&self, key: Key, bytes: &[u8]) -> Result<(), Stop> {
        let strings = &mut self.shelves.borrow_mut()[usize::from(key.shelf().number())];
        let old = strings.remove(&key).and_then(Rc::into_inner);
        if !bytes.is_empty() {
            let mut string = old.filter(|old| old.length == bytes.len()).unwrap_or_default();
            string.resize(bytes.len())?.copy_from_slice(bytes);
            strings.insert(key, Rc::new(string));
        }
        Ok(())
    }

    fn change_in_place(&self, key: Key, change: &mut dyn FnMut(&mut [u8])) -> bool {
        let strings = &mut self.shelves.borrow_mut()[usize::from(key.shelf().number())];
        let string = strings.get_mut(&key).and_then(Rc::get_mut);
        string.is_some_and(|string| string.resize(string.length).map(change).is_ok())
    }

    fn page(&mut self, file: TableFile, number: u32) -> Result<&Page, Stop> {
        self.pages.page(self.tables, file, number).map_err(|error| {
            self.fault.get_mut().get_or_insert(error);
            Stop::Host
        })
    }
}
