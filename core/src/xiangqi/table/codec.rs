//! Data pages of cells: LZ77 with a few fixed offsets, laid out so that one cell can be read
//! without unpacking the others.
//!
//! A page is cut into *lanes* that decode alone. A lane is a list of *tokens*: one cell's value,
//! and then some cells that each repeat the one a fixed offset before it. The offsets are steps on
//! the board, such as "this piece one rank lower", so they serve a whole section. A lane lists its
//! tokens last first. One pass over them then follows a cell back from copy to copy until it meets
//! a value, with no buffer.

use core::num::NonZeroU32;

use crate::file::page::{PAYLOAD, put, u16_at};
use crate::file::{Damage, Page};

/// How many offsets a section has.
pub const OFFSETS: usize = 8;
/// The most symbols that a section's code has.
pub const MAX_SYMBOLS: usize = 192;
/// The bits of the longest code.
pub const MAX_CODE_BITS: u8 = 10;
/// The most cells that a token covers.
pub const MAX_TOKEN: usize = 1 << 16;
/// The most cells that a lane covers.
pub const MAX_LANE: usize = 1 << 20;
/// The most lanes that a page has.
pub const MAX_LANES: u8 = 15;
/// The bytes of a model before its symbols.
const PREAMBLE: usize = 4 + 4 * OFFSETS;
/// The most bytes that a model takes in a file.
pub const MAX_MODEL: usize = PREAMBLE + 4 * MAX_SYMBOLS;

const BAD_MODEL: Damage = Damage::Malformed("model");
const BAD_PAGE: Damage = Damage::Malformed("page of cells");

/// The numbers with given high bits. The low ones follow a symbol's code as they are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Band {
    /// How many low bits there are.
    pub bits: u8,
    /// The number above them.
    pub high: u8,
}

impl Band {
    /// The lowest number.
    pub const fn base(self) -> u32 {
        (self.high as u32) << self.bits
    }

    /// The low bits.
    pub const fn mask(self) -> u32 {
        (1 << self.bits) - 1
    }
}

/// The tokens that share one prefix code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Symbol {
    /// The code's length.
    pub code_bits: u8,
    /// Which of the section's offsets they copy from.
    pub offset: u8,
    /// Their values.
    pub value: Band,
    /// How many cells they copy.
    pub copies: Band,
}

impl Symbol {
    fn to_word(self) -> u32 {
        let Self { code_bits, offset, value, copies } = self;
        let fields = [(code_bits, 0), (offset, 4), (value.bits, 7), (value.high, 12)];
        let fields = fields.into_iter().chain([(copies.bits, 20), (copies.high, 25)]);
        fields.map(|(field, shift)| u32::from(field) << shift).sum()
    }

    fn parse(word: u32) -> Result<Self, Damage> {
        let field = |shift: u32, bits: u32| (word >> shift & ((1 << bits) - 1)) as u8;
        let value = Band { bits: field(7, 5), high: field(12, 8) };
        let copies = Band { bits: field(20, 5), high: field(25, 7) };
        let symbol = Self { code_bits: field(0, 4), offset: field(4, 3), value, copies };
        let fits = |band: Band| band.bits <= 16 && band.base() <= u16::MAX.into();
        let sound = fits(value) && fits(copies) && (1..=MAX_CODE_BITS).contains(&symbol.code_bits);
        if sound { Ok(symbol) } else { Err(BAD_MODEL) }
    }
}

/// Hands out the codes of a canonical prefix code, to symbols in order of their codes' length.
#[derive(Default)]
pub struct Codes {
    /// The share of all codes that is taken, in units of the longest.
    taken: u32,
}

impl Codes {
    const ALL: u32 = 1 << MAX_CODE_BITS;

    /// The next code, with its first bit lowest; `None` if there is no room or it is out of order.
    pub fn next(&mut self, bits: u8) -> Option<u32> {
        let start = self.taken;
        let share = Self::ALL >> bits;
        self.taken += share;
        let fits = start.is_multiple_of(share) && self.taken <= Self::ALL;
        fits.then(|| start.reverse_bits() >> (32 - MAX_CODE_BITS))
    }
}

/// The bytes of a model. A section without data pages has `constant` in every cell.
pub fn model_bytes(
    lanes: u8,
    constant: u16,
    offsets: &[u32; OFFSETS],
    symbols: &[Symbol],
) -> impl Iterator<Item = u8> {
    let first = u32::from(lanes) | u32::from(constant) << 16;
    let words = [first].into_iter().chain(*offsets);
    words.chain(symbols.iter().map(|symbol| symbol.to_word())).flat_map(u32::to_le_bytes)
}

/// The bytes that each of a page's lanes has for its tokens.
pub const fn lane_bytes(lanes: u8) -> usize {
    PAYLOAD / lanes as usize - 3
}

/// Where a page says how many cells its lanes cover, up to and with this one.
const fn end_field(lanes: u8, lane: usize) -> usize {
    PAYLOAD - 3 * (lanes as usize - lane)
}

/// Enters a lane's tokens in a page, and where its cells end. Lanes that follow are left empty.
pub fn put_lane(page: &mut Page, lanes: u8, lane: usize, tokens: &[u8], end: u32) {
    page[lane * lane_bytes(lanes)..][..tokens.len()].copy_from_slice(tokens);
    let [low, middle, high, _] = end.to_le_bytes();
    (lane..lanes.into()).for_each(|lane| put(page, end_field(lanes, lane), [low, middle, high]));
}

/// A value, and then `copies` cells that each repeat the cell `offset` before.
#[derive(Clone, Copy, Debug)]
pub struct Token {
    /// The first cell's value.
    pub value: u16,
    /// How many cells follow it.
    pub copies: u16,
    /// How far back each of them finds its value.
    pub offset: NonZeroU32,
    /// Which of the section's offsets that is.
    pub offset_place: u8,
}

/// A symbol as the decoder likes it. Most tokens are only skipped, so that takes the least work.
#[derive(Clone, Copy, Debug)]
#[repr(align(8))]
struct Entry {
    token_bits: u8,
    /// The bits of the code and the value, after which come those of the copies.
    leading_bits: u8,
    copies_base: u16,
    copies_mask: u16,
    /// The offset's place, and above its three bits the value's low bits.
    offset_and_value_bits: u8,
    value_high: u8,
}

impl Entry {
    const EMPTY: Self = Self {
        token_bits: 0,
        leading_bits: 0,
        copies_base: 0,
        copies_mask: 0,
        offset_and_value_bits: 0,
        value_high: 0,
    };

    fn new(Symbol { code_bits, offset, value, copies }: Symbol) -> Self {
        Self {
            token_bits: code_bits + value.bits + copies.bits,
            leading_bits: code_bits + value.bits,
            copies_base: copies.base() as u16,
            copies_mask: copies.mask() as u16,
            offset_and_value_bits: offset | value.bits << 3,
            value_high: value.high,
        }
    }

    fn code_bits(&self) -> u8 {
        self.leading_bits - (self.offset_and_value_bits >> 3)
    }

    /// How many cells a token copies, by the bits that follow its value's.
    #[inline(always)]
    fn copies(&self, bits: u32) -> u16 {
        bits as u16 & self.copies_mask | self.copies_base
    }

    /// A token's value, by the bits that follow its code.
    #[inline(always)]
    fn value(&self, bits: u32) -> u16 {
        let band = Band { bits: self.offset_and_value_bits >> 3, high: self.value_high };
        (bits & band.mask() | band.base()) as u16
    }
}

/// The fewest bits that [`window`] gives. Nearly every token fits in them.
const WINDOW_BITS: u8 = 25;

/// A page's bits from `at` on, as far as a microcontroller's register holds them.
#[inline(always)]
fn window(page: &Page, at: usize) -> Result<u32, Damage> {
    let bytes = page.get(at / 8..).and_then(<[u8]>::first_chunk).ok_or(BAD_PAGE)?;
    Ok(u32::from_le_bytes(*bytes) >> (at % 8))
}

/// A section's model, ready for decoding.
#[derive(Clone, Debug)]
pub struct Decoder {
    lanes: u8,
    lane_bits: u16,
    constant: u16,
    offsets: [NonZeroU32; OFFSETS],
    /// The symbol whose code starts each string of bits.
    symbols: [u8; 1 << MAX_CODE_BITS],
    entries: [Entry; MAX_SYMBOLS],
}

impl Decoder {
    /// A decoder that has no model yet.
    pub const EMPTY: Self = Self {
        lanes: 0,
        lane_bits: 0,
        constant: 0,
        offsets: [NonZeroU32::MIN; OFFSETS],
        symbols: [0; 1 << MAX_CODE_BITS],
        entries: [Entry::EMPTY; MAX_SYMBOLS],
    };

    /// Room to read a model of this length into, so that none is needed on the stack.
    pub fn room(&mut self, length: usize) -> Result<&mut [u8], Damage> {
        self.symbols[..MAX_MODEL].get_mut(..length).ok_or(BAD_MODEL)
    }

    /// Takes on the model in the [`room`](Self::room). After an error the decoder must not be used.
    pub fn load_from_room(&mut self, length: usize) -> Result<(), Damage> {
        let model = self.symbols[..MAX_MODEL].get(..length).ok_or(BAD_MODEL)?;
        let (preamble, words) = model.split_at_checked(PREAMBLE).ok_or(BAD_MODEL)?;
        (self.lanes, self.constant) = (preamble[0], u16_at(preamble, 2));
        if !(1..=MAX_LANES).contains(&self.lanes) {
            return Err(BAD_MODEL);
        }
        self.lane_bits = 8 * lane_bytes(self.lanes) as u16;
        for (offset, &word) in self.offsets.iter_mut().zip(&preamble.as_chunks().0[1..]) {
            *offset = NonZeroU32::new(u32::from_le_bytes(word)).ok_or(BAD_MODEL)?;
        }
        let words = words.as_chunks().0;
        for (&word, entry) in words.iter().zip(&mut self.entries) {
            *entry = Entry::new(Symbol::parse(u32::from_le_bytes(word))?);
        }
        // The model has been read, so its room can now be written over.
        let mut codes = Codes::default();
        for (entry, number) in self.entries[..words.len()].iter().zip(0..) {
            let code = codes.next(entry.code_bits()).ok_or(BAD_MODEL)?;
            let strings = self.symbols[code as usize..].iter_mut().step_by(1 << entry.code_bits());
            strings.for_each(|place| *place = number);
        }
        // With a complete code every string of bits is a token, and takes at least one bit.
        if codes.taken == Codes::ALL { Ok(()) } else { Err(BAD_MODEL) }
    }

    /// The value of every cell of a section that has no data pages.
    pub const fn constant(&self) -> u16 {
        self.constant
    }

    /// The section's offsets.
    pub const fn offsets(&self) -> [NonZeroU32; OFFSETS] {
        self.offsets
    }

    /// How many cells a page's lanes cover, up to and with each.
    #[inline(always)]
    pub fn lane_ends(&self, page: &Page) -> impl Iterator<Item = u32> {
        let fields = page[end_field(self.lanes, 0)..PAYLOAD].as_chunks().0;
        fields.iter().map(|&[low, middle, high]| u32::from_le_bytes([low, middle, high, 0]))
    }

    /// The entry of the token that starts with these bits.
    #[inline(always)]
    fn entry(&self, bits: u32) -> Option<&Entry> {
        self.entries.get(usize::from(self.symbols[bits as usize % self.symbols.len()]))
    }

    /// The entry and all the bits of the token at a bit of a page.
    #[inline(always)]
    fn whole_token(&self, page: &Page, at: usize) -> Option<(&Entry, u64)> {
        let bits = u64::from_le_bytes(*page.get(at / 8..)?.first_chunk()?) >> (at % 8);
        Some((self.entry(bits as u32)?, bits))
    }

    /// The entry of the token at a bit of a page, and how many cells it copies. `IS_NARROW` does
    /// without shifts of 64 bits, which a microcontroller has to call a routine for.
    #[inline(always)]
    fn skim<const IS_NARROW: bool>(&self, page: &Page, at: usize) -> Result<(&Entry, u16), Damage> {
        if !IS_NARROW {
            let (entry, bits) = self.whole_token(page, at).ok_or(BAD_PAGE)?;
            return Ok((entry, entry.copies(bits.wrapping_shr(entry.leading_bits.into()) as u32)));
        }
        let bits = window(page, at)?;
        let entry = self.entry(bits).ok_or(BAD_PAGE)?;
        let copies = entry.copies(match entry.token_bits {
            ..=WINDOW_BITS => bits.wrapping_shr(entry.leading_bits.into()),
            _ => window(page, at + usize::from(entry.leading_bits))?,
        });
        Ok((entry, copies))
    }

    #[inline(always)]
    fn offset(&self, entry: &Entry) -> NonZeroU32 {
        self.offsets[usize::from(entry.offset_and_value_bits) % OFFSETS]
    }

    /// The value of a page's `cell`th cell.
    // A microcontroller has too few registers to share them between this loop and its caller.
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline)]
    pub fn value(&self, page: &Page, cell: u64) -> Result<u16, Damage> {
        self.follow::<{ cfg!(target_os = "none") }>(page, cell)
    }

    /// Follows a cell back from copy to copy, until it meets a value.
    #[inline(always)]
    fn follow<const IS_NARROW: bool>(&self, page: &Page, cell: u64) -> Result<u16, Damage> {
        let mut ends = self.lane_ends(page).enumerate();
        let (lane, end) = ends.find(|&(_, end)| cell < end.into()).ok_or(BAD_PAGE)?;
        // How many cells lie between the one sought and the end of the next token.
        let mut gap = end - 1 - cell as u32;
        let mut at = lane * usize::from(self.lane_bits);
        loop {
            let (entry, copies) = self.skim::<IS_NARROW>(page, at)?;
            let copies = u32::from(copies);
            if gap > copies {
                gap -= copies + 1;
            } else {
                let offset = self.offset(entry);
                match (copies - gap) % offset {
                    0 => return Ok(entry.value(window(page, at + usize::from(entry.code_bits()))?)),
                    past => gap = offset.get() - past - 1,
                }
            }
            at += usize::from(entry.token_bits);
        }
    }

    /// The tokens of a lane, last first, and whatever follows them in the page.
    #[inline(always)]
    pub fn tokens(&self, page: &Page, lane: usize) -> impl Iterator<Item = Token> {
        let mut at = lane * usize::from(self.lane_bits);
        core::iter::from_fn(move || {
            let (entry, bits) = self.whole_token(page, at)?;
            at += usize::from(entry.token_bits);
            let value = entry.value(bits.wrapping_shr(entry.code_bits().into()) as u32);
            let copies = entry.copies(bits.wrapping_shr(entry.leading_bits.into()) as u32);
            let offset_place = entry.offset_and_value_bits % OFFSETS as u8;
            Some(Token { value, copies, offset: self.offset(entry), offset_place })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Real tables seldom have a token that is longer than the [`window`].
    #[test]
    fn tokens_of_any_length_are_read_at_any_bit() {
        for (value_bits, copies_bits) in [(16, 16), (16, 9), (16, 8), (9, 16), (3, 2)] {
            let (value, copies) =
                (Band { bits: value_bits, high: 0 }, Band { bits: copies_bits, high: 0 });
            let symbol = Symbol { code_bits: 1, offset: 0, value, copies };
            let mut decoder = Decoder::EMPTY;
            let (room, symbols) = (decoder.room(PREAMBLE + 8).unwrap(), [symbol; 2]);
            let model = model_bytes(1, 0, &[1; OFFSETS], &symbols);
            room.iter_mut().zip(model).for_each(|(place, byte)| *place = byte);
            decoder.load_from_room(PREAMBLE + 8).unwrap();

            let token = |number: u32| (value.mask() - number % 7, copies.mask() - number % 3);
            let (mut bytes, mut at) = ([0; 64], 0);
            for (cell, count) in (0..8).map(token) {
                let bits = (u64::from(count) << value_bits | u64::from(cell)) << 1;
                let word = crate::file::page::u64_at(&bytes, at / 8) | bits << (at % 8);
                put(&mut bytes, at / 8, word.to_le_bytes());
                at += usize::from(1 + value_bits + copies_bits);
            }
            let mut end = (0..8).map(|number| token(number).1 + 1).sum();
            let mut page = [0; _];
            put_lane(&mut page, 1, 0, &bytes, end);

            for ((cell, count), read) in (0..8).map(token).zip(decoder.tokens(&page, 0)) {
                assert_eq!((cell, count), (read.value.into(), read.copies.into()));
                for place in [end - 1, end - 1 - count] {
                    assert_eq!(decoder.follow::<true>(&page, place.into()), Ok(cell as u16));
                    assert_eq!(decoder.follow::<false>(&page, place.into()), Ok(cell as u16));
                }
                end -= count + 1;
            }
        }
    }
}
