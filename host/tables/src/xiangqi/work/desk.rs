//! One thread's access to the shelves and the finished tables.

use std::cell::RefCell;
use std::sync::Mutex;
use std::time::Duration;

use canju_core::file::Page;
use canju_core::xiangqi::work::{Desk, Key, SLOTS, Stop, TableFile};
use memmap2::MmapMut;

use super::lock;
use super::pages::ReadAhead;
use super::shelves::{Bytes, Chore, Fault, Shelves, Tools};
use crate::{Error, Tablebase};

/// What all threads of a workshop use.
pub struct Shared<'a> {
    pub tables: &'a Tablebase,
    pub shelves: Shelves,
    /// The first reason for a [`Stop::Host`].
    pub fault: Mutex<Option<Fault>>,
}

impl Shared<'_> {
    #[cold]
    pub fn fail(&self, fault: impl Into<Fault>) -> Stop {
        lock(&self.fault).get_or_insert(fault.into());
        Stop::Host
    }
}

/// The strings that one task holds open.
struct Slots {
    open: [Option<Bytes>; SLOTS],
    /// A bit for each slot that may be full, so that the others need not be looked at.
    filled: [u64; SLOTS / 64],
    /// What the first slots held last in this pass. All tasks open the same there, and threads
    /// would fight over it if each asked the shelves anew.
    kept: [Option<(Key, Bytes)>; KEPT_SLOTS],
    /// The keys of those slots, while they are open.
    keys: [Key; KEPT_SLOTS],
}

const KEPT_SLOTS: usize = 2;

impl Default for Slots {
    fn default() -> Self {
        Self {
            open: [const { None }; SLOTS],
            filled: Default::default(),
            kept: Default::default(),
            keys: [Key(0); KEPT_SLOTS],
        }
    }
}

/// A room of no bytes, which is aligned as any other.
#[repr(align(64))]
struct NoRoom([u8; 0]);

/// What one thread keeps from pass to pass. No two share a cache line.
#[repr(align(128))]
pub struct Bench {
    room: Option<MmapMut>,
    no_room: NoRoom,
    pages: ReadAhead,
    slots: Slots,
    pub tools: RefCell<Tools>,
    /// How long it has worked in this pass.
    pub busy: Duration,
}

impl Bench {
    pub fn new(tools: Tools) -> Self {
        Self {
            room: None,
            no_room: NoRoom([]),
            pages: ReadAhead::default(),
            slots: Slots::default(),
            tools: RefCell::new(tools),
            busy: Duration::ZERO,
        }
    }

    /// The bytes of its room.
    pub fn room(&self) -> usize {
        self.room.as_ref().map_or(0, |room| room.len())
    }

    /// Gives the room back to the system.
    pub fn free_room(&mut self) {
        self.room = None;
    }

    /// A desk with no slot open, and `room` bytes.
    pub fn prepare<'a>(
        &'a mut self,
        shared: &'a Shared<'a>,
        room: usize,
    ) -> Result<(ThreadDesk<'a>, &'a mut [u8]), Stop> {
        let desk = ThreadDesk {
            shared,
            slots: &mut self.slots,
            pages: &mut self.pages,
            tools: &self.tools,
        };
        if room == 0 {
            return Ok((desk, &mut self.no_room.0));
        }
        let map = match self.room.take().filter(|map| map.len() >= room) {
            Some(map) => map,
            None => MmapMut::map_anon(room).map_err(|error| shared.fail(Fault::NoMemory(error)))?,
        };
        Ok((desk, &mut self.room.insert(map)[..room]))
    }
}

pub struct ThreadDesk<'a> {
    shared: &'a Shared<'a>,
    slots: &'a mut Slots,
    pages: &'a mut ReadAhead,
    tools: &'a RefCell<Tools>,
}

impl ThreadDesk<'_> {
    #[inline]
    pub fn close_all(&mut self) {
        // What a task has written no later one opens, so what is kept cannot be out of date.
        for slot in 0..KEPT_SLOTS {
            if let Some(bytes) = self.slots.open[slot].take() {
                self.slots.kept[slot] = Some((self.slots.keys[slot], bytes));
            }
        }
        for (word, filled) in self.slots.filled.iter_mut().enumerate() {
            while *filled != 0 {
                self.slots.open[64 * word + filled.trailing_zeros() as usize] = None;
                *filled &= *filled - 1;
            }
        }
    }

    pub fn do_task(&mut self, chore: &Chore, task: usize) -> Result<(), Stop> {
        let done = self.shared.shelves.do_task(&mut self.tools.borrow_mut(), chore, task);
        done.map_err(|fault| self.shared.fail(fault))
    }

    /// The slow half of [`Desk::open`], apart so that the quick half saves no registers.
    #[inline(never)]
    fn fill(&mut self, slot: usize, key: Key) -> Result<(), Stop> {
        if slot < KEPT_SLOTS {
            self.slots.keys[slot] = key;
            if let Some((_, bytes)) = self.slots.kept[slot].take().filter(|(kept, _)| *kept == key)
            {
                self.slots.open[slot] = Some(bytes);
                return Ok(());
            }
        }
        let opened = self.shared.shelves.open(&mut self.tools.borrow_mut(), key);
        self.slots.open[slot] = opened.map_err(|fault| self.shared.fail(fault))?;
        self.slots.filled[slot / 64] |= 1 << (slot % 64);
        Ok(())
    }
}

impl Drop for ThreadDesk<'_> {
    fn drop(&mut self) {
        self.close_all();
        self.slots.kept = Default::default();
    }
}

impl Desk for ThreadDesk<'_> {
    fn open(&mut self, slot: usize, key: Key) -> Result<(), Stop> {
        // What was there goes first, since its memory may be needed for what comes.
        *self.slots.open.get_mut(slot).ok_or(Stop::Memory)? = None;
        if self.shared.shelves.may_hold(key) { self.fill(slot, key) } else { Ok(()) }
    }

    fn bytes(&self, slot: usize) -> &[u8] {
        match self.slots.open.get(slot) {
            Some(Some(bytes)) => bytes.get(),
            _ => bytemuck::cast_slice::<u128, u8>(&[]),
        }
    }

    fn close(&mut self, slot: usize) {
        if let Some(open) = self.slots.open.get_mut(slot) {
            *open = None;
        }
    }

    fn write(&self, key: Key, bytes: &[u8]) -> Result<(), Stop> {
        if bytes.is_empty() && !self.shared.shelves.may_hold(key) {
            return Ok(());
        }
        let written = self.shared.shelves.write(&mut self.tools.borrow_mut(), key, bytes);
        written.map_err(|fault| self.shared.fail(fault))
    }

    fn change_in_place(&self, key: Key, change: &mut dyn FnMut(&mut [u8])) -> bool {
        self.shared.shelves.may_hold(key) && self.shared.shelves.change_in_place(key, change)
    }

    fn page(&mut self, file: TableFile, number: u32) -> Result<&Page, Stop> {
        let page = self.pages.page(self.shared.tables, file, number);
        page.map_err(|error: Error| self.shared.fail(error))
    }
}
