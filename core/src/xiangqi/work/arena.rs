//! The simplest host: one thread, and one slice of memory.

use core::cell::RefCell;

use super::strings::Strings;
use super::{Desk, Host, Key, LoneTask, Needs, SLOTS, Shelf, Stop, TableFile, Tally, Task};
use crate::file::{Damage, Header, Page, page};
use crate::xiangqi::Rules;

/// The alignment of a task's room.
const ALIGN: usize = 64;

/// The estimates are by the row, and leave out about this much that even the smallest table takes.
const MARGIN: u64 = 256 << 10;

/// A [`Host`] that keeps everything in one slice, and runs the tasks one after another.
///
/// It needs no operating system, and suits small tables: it pages nothing out, and copies whatever
/// a task opens. If the slice proves too small, the work ends with [`Stop::Memory`].
pub struct Arena<'a> {
    room: &'a mut [u8],
    desk: ArenaDesk<'a>,
    rules: Rules,
}

struct ArenaDesk<'a> {
    shelves: RefCell<Strings<'a>>,
    /// A copy of each open string, under its slot. So a task can write while it reads those.
    open: Strings<'a>,
    files: &'a dyn Fn(TableFile) -> Option<&'a [u8]>,
    /// The page that passed its checksum last.
    checked: Option<(TableFile, u32, &'a Page)>,
}

/// The bytes for the open strings. With twice the estimate, gaps seldom have to be closed.
fn open_bytes(needs: Needs) -> u64 {
    needs.open.saturating_mul(2).saturating_add(MARGIN)
}

impl<'a> Arena<'a> {
    /// An estimate of the bytes that an arena takes for some work.
    pub fn size(needs: Needs) -> u64 {
        // A string has a record of 16 bytes, and is padded to a multiple of 16.
        let shelves = needs.shelved.saturating_add(needs.keys.saturating_mul(32));
        [needs.room, open_bytes(needs), shelves].into_iter().fold(MARGIN, u64::saturating_add)
    }

    /// An arena for work with these needs, with empty shelves. `files` gives the whole of a
    /// finished table's file, if there is one.
    pub fn new(
        mut memory: &'a mut [u8],
        needs: Needs,
        files: &'a dyn Fn(TableFile) -> Option<&'a [u8]>,
    ) -> Result<Self, Stop> {
        let padding = memory.as_ptr().addr().wrapping_neg() % ALIGN;
        let mut take = |bytes: u64| {
            let bytes = usize::try_from(bytes).or(Err(Stop::Memory))?;
            memory.split_off_mut(..bytes).ok_or(Stop::Memory)
        };
        take(padding as u64)?;
        let room = take(needs.room)?;
        let open = Strings::new(take(open_bytes(needs))?);
        let shelves = RefCell::new(Strings::new(memory));
        let desk = ArenaDesk { shelves, open, files, checked: None };
        Ok(Self { room, desk, rules: Rules::Axf1 })
    }

    /// Sets the [rules](Host::rules) of its tables. The default is `axf-1`.
    #[must_use]
    pub fn with_rules(self, rules: Rules) -> Self {
        Self { rules, ..self }
    }

    /// A desk with no slot open, and `room` bytes.
    fn prepare(&mut self, room: usize) -> Result<(&mut ArenaDesk<'a>, &mut [u8]), Stop> {
        self.desk.open.retain(|_| false);
        Ok((&mut self.desk, self.room.get_mut(..room).ok_or(Stop::Memory)?))
    }
}

impl Host for Arena<'_> {
    fn rules(&self) -> Rules {
        self.rules
    }

    fn pass(
        &mut self,
        _name: &'static str,
        tasks: usize,
        room: usize,
        task: &Task<'_>,
    ) -> Result<Tally, Stop> {
        (0..tasks).try_fold(Tally::NONE, |tally, number| {
            let (desk, room) = self.prepare(room)?;
            Ok(tally.merge(task(number, desk, room)?))
        })
    }

    fn alone(
        &mut self,
        _name: &'static str,
        room: usize,
        step: &mut LoneTask<'_>,
    ) -> Result<(), Stop> {
        let (desk, room) = self.prepare(room)?;
        step(desk, room)
    }

    fn clear(&mut self, shelf: Shelf) {
        self.desk.shelves.get_mut().retain(|key| Key(key).shelf() != shelf);
    }
}

impl Desk for ArenaDesk<'_> {
    fn open(&mut self, slot: usize, key: Key) -> Result<(), Stop> {
        if slot >= SLOTS {
            return Err(Stop::Memory);
        }
        self.open.set(slot as u64, self.shelves.get_mut().get(key.0))
    }

    fn bytes(&self, slot: usize) -> &[u8] {
        self.open.get(slot as u64)
    }

    fn close(&mut self, slot: usize) {
        self.open.remove(slot as u64);
    }

    fn write(&self, key: Key, bytes: &[u8]) -> Result<(), Stop> {
        self.shelves.borrow_mut().set(key.0, bytes)
    }

    fn page(&mut self, file: TableFile, number: u32) -> Result<&Page, Stop> {
        if let Some((last_file, last_number, page)) = self.checked
            && (last_file, last_number) == (file, number)
        {
            return Ok(page);
        }
        let bytes = (self.files)(file).ok_or(Stop::Missing(file))?;
        let page = checked_page(bytes, number).map_err(|damage| Stop::Damaged(file, damage))?;
        self.checked = Some((file, number, page));
        Ok(page)
    }
}

fn checked_page(file: &[u8], number: u32) -> Result<&Page, Damage> {
    let (pages, _) = file.as_chunks();
    let header = Header::parse(pages.first().ok_or(Damage::Truncated)?)?;
    let page = pages.get(number as usize).ok_or(Damage::Truncated)?;
    page::check(page, header.seal, number, page::crc32).map(|()| page)
}
