//! The tables that have been opened: a hash table that only grows, so that reading takes no lock.

use std::sync::{Arc, OnceLock};

use crate::Material;
use crate::store::{Content, OpenTable};

const BUCKET_BITS: u32 = 10;

type Link = OnceLock<Box<Entry>>;

struct Entry {
    material: Material,
    content: Content,
    table: Arc<OpenTable>,
    next: Link,
}

pub(super) struct Registry(Box<[Link; 1 << BUCKET_BITS]>);

impl Registry {
    pub fn new() -> Self {
        Self(Box::new([const { OnceLock::new() }; 1 << BUCKET_BITS]))
    }

    #[inline(always)]
    fn bucket(&self, material: Material) -> &Link {
        &self.0[(material.key().wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - BUCKET_BITS)) as usize]
    }

    #[inline(always)]
    pub fn get(&self, material: Material, content: Content) -> Option<&Arc<OpenTable>> {
        let mut entry = self.bucket(material).get()?;
        while entry.material != material || entry.content != content {
            entry = entry.next.get()?;
        }
        Some(&entry.table)
    }

    /// Enters a table, unless another thread has just done so, and gives the one that stays.
    pub fn insert(
        &self,
        material: Material,
        content: Content,
        table: OpenTable,
    ) -> &Arc<OpenTable> {
        let mut link = self.bucket(material);
        let table = Arc::new(table);
        loop {
            let entry = link.get_or_init(|| {
                Box::new(Entry { material, content, table: table.clone(), next: OnceLock::new() })
            });
            if entry.material == material && entry.content == content {
                return &entry.table;
            }
            link = &entry.next;
        }
    }
}
