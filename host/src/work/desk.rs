//! One thread's access to the shelves and the finished tables.

use std::sync::Arc;

use canju_core::file::Page;
use canju_core::xiangqi::work::{Desk, Key, Stop, TableFile};

use super::pages::ReadAhead;
use super::shelves::Bytes;
use super::workshop::Shared;

pub struct ThreadDesk<'a> {
    pub shared: &'a Shared<'a>,
    pub slots: Vec<Option<Arc<Bytes>>>,
    pub pages: &'a mut ReadAhead,
}

impl Desk for ThreadDesk<'_> {
    fn open(&mut self, slot: usize, key: Key) -> Result<(), Stop> {
        if self.slots.len() <= slot {
            self.slots.resize(slot + 1, None);
        }
        self.slots[slot] = self.shared.shelves.open(key);
        Ok(())
    }

    fn bytes(&self, slot: usize) -> &[u8] {
        self.slots.get(slot).and_then(Option::as_ref).map_or(&[], |bytes| bytes.get())
    }

    fn close(&mut self, slot: usize) {
        self.slots.get_mut(slot).map(Option::take);
    }

    fn write(&self, key: Key, bytes: &[u8]) -> Result<(), Stop> {
        self.shared.shelves.write(key, bytes);
        Ok(())
    }

    fn page(&mut self, file: TableFile, number: u32) -> Result<&Page, Stop> {
        self.pages.page(self.shared.tables, file, number).map_err(|error| self.shared.fail(error))
    }
}
