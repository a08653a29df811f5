//! The strings of bytes that lie on the shelves.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use canju_core::xiangqi::work::{Key, Shelf};

pub struct Bytes(Vec<u128>, usize);

impl Bytes {
    pub fn get(&self) -> &[u8] {
        &bytemuck::cast_slice(&self.0)[..self.1]
    }
}

#[derive(Default)]
pub struct Shelves(Mutex<HashMap<Key, Arc<Bytes>>>);

impl Shelves {
    pub fn open(&self, key: Key) -> Option<Arc<Bytes>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).get(&key).cloned()
    }

    pub fn write(&self, key: Key, bytes: &[u8]) {
        let mut copy = vec![0; bytes.len().div_ceil(16)];
        bytemuck::cast_slice_mut(&mut copy)[..bytes.len()].copy_from_slice(bytes);
        let mut strings = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        match bytes.len() {
            0 => strings.remove(&key),
            length => strings.insert(key, Arc::new(Bytes(copy, length))),
        };
    }

    pub fn clear(&self, shelf: Shelf) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).retain(|key, _| key.shelf() != shelf);
    }
}
