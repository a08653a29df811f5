//! Shelves whose type says what they hold, so that a plane cannot be read as a list.

use core::marker::PhantomData;

use bytemuck::Pod;

use super::list::Entry;
use crate::xiangqi::work::{Host, Key, Shelf};

/// The forms that a block's data takes.
pub mod form {
    use core::marker::PhantomData;

    pub enum Plane {}
    pub enum List {}
    pub enum Trail {}
    pub enum Pool {}
    pub enum Grid {}
    pub struct Array<T>(PhantomData<T>);
    pub struct Log<T>(PhantomData<T>);
}

/// Sets of positions with a `u128` for every row, or no bytes for a block that has none.
pub type Planes = ShelfOf<form::Plane>;
/// Sets of positions with only the rows that have any: see [`list`](super::list).
pub type Lists = ShelfOf<form::List>;
/// Sets of positions in about a byte each, which are read once: see [`trail`](super::trail).
pub type Trails = ShelfOf<form::Trail>;
/// Copies of lists from which cells are taken: see `traps::pool`.
pub type Pools = ShelfOf<form::Pool>;
/// A number for every cell: see [`Grid`](crate::xiangqi::work::Grid).
pub type Grids = ShelfOf<form::Grid>;
/// Records that are written all at once.
pub type Arrays<T> = ShelfOf<form::Array<T>>;
/// Records that are added one by one: see [`log`](super::log).
pub type Logs<T> = ShelfOf<form::Log<T>>;

/// A form in which each string is a plain slice.
pub trait Slices {
    type Item: Pod;
}

impl Slices for form::Plane {
    type Item = u128;
}

impl Slices for form::List {
    type Item = Entry;
}

impl Slices for form::Trail {
    type Item = u8;
}

impl Slices for form::Pool {
    type Item = u128;
}

impl<T: Pod> Slices for form::Array<T> {
    type Item = T;
}

/// A shelf that holds data of the form `F`.
pub struct ShelfOf<F>(Shelf, PhantomData<fn() -> F>);

impl<F> Clone for ShelfOf<F> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<F> Copy for ShelfOf<F> {}

impl<F> ShelfOf<F> {
    pub const fn new(shelf: Shelf) -> Self {
        Self(shelf, PhantomData)
    }

    /// Shelves like `first`, with the numbers from its own on.
    pub const fn several<const COUNT: usize>(first: Shelf) -> [Self; COUNT] {
        let mut all = [Self::new(first); COUNT];
        let mut place = 0;
        while place < COUNT {
            let number = first.number() + place as u8;
            all[place].0 = if first.is_cold() { Shelf::cold(number) } else { Shelf::warm(number) };
            place += 1;
        }
        all
    }

    /// The shelf as the host and the codec know it.
    pub const fn untyped(self) -> Shelf {
        self.0
    }

    pub const fn key(self, block: usize) -> Key {
        self.0.key(block)
    }

    pub const fn part(self, block: usize, part: usize) -> Key {
        self.0.part(block, part)
    }

    pub fn clear(self, host: &mut dyn Host) {
        host.clear(self.0);
    }
}

/// A digest of a text: FNV-1a.
pub const fn digest(text: &str) -> u64 {
    let mut digest = 0xcbf2_9ce4_8422_2325;
    let mut place = 0;
    while place < text.len() {
        digest = (digest ^ text.as_bytes()[place] as u64).wrapping_mul(0x100_0000_01b3);
        place += 1;
    }
    digest
}

/// Declares all shelves, as `NAME: Type = warm;`, or `NAME[2]: Type = cold;` for several alike.
///
/// They are numbered in order. `SHELF_COUNT` and `DIGEST` follow from the declaration.
macro_rules! shelves {
    ($($(#[$doc:meta])* $name:ident $([$count:literal])?: $type:ty = $warmth:ident;)*) => {
        /// A byte for each shelf, whose offset is its number.
        #[allow(non_snake_case)]
        #[repr(C)]
        struct Numbers {
            $($name: [u8; 1 $(* $count)?],)*
        }

        const SHELF_COUNT: usize = size_of::<Numbers>();

        /// It changes whenever a shelf is added or moved, or gets another type.
        pub const DIGEST: u64 = $crate::xiangqi::solve::shelf::digest(
            concat!($(stringify!($name $($count)? $type, $warmth),)*)
        );

        $(shelves!(@one $(#[$doc])* $name $([$count])?: $type =
            $crate::xiangqi::work::Shelf::$warmth(core::mem::offset_of!(Numbers, $name) as u8));)*
    };
    (@one $(#[$doc:meta])* $name:ident: $type:ty = $shelf:expr) => {
        $(#[$doc])*
        pub const $name: $type = <$type>::new($shelf);
    };
    (@one $(#[$doc:meta])* $name:ident [$count:literal]: $type:ty = $shelf:expr) => {
        $(#[$doc])*
        pub const $name: [$type; $count] = <$type>::several($shelf);
    };
}

pub(super) use shelves;
