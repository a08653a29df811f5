//! Choosing a section's symbols and their prefix code from a sample of its tokens.
//!
//! All arithmetic is on integers, so that every machine makes the same candidates.

use core::cmp::Reverse;

use super::lengths::code_lengths;
use super::windows::Weighted;
use crate::xiangqi::codec::parse::Match;
use crate::xiangqi::codec::post::Post;
use crate::xiangqi::table::codec::{Band, Codes, MAX_SYMBOLS, OFFSETS, Symbol};
use crate::xiangqi::work::{Desk, Host, Room, Stop};

/// A number of copies keeps its top one, two or three bits in the symbol.
const MAX_PRECISION: u8 = 2;
/// The bands of copies at the highest precision.
const COPY_BANDS: usize = 64;
/// Values are cut into at most this many bands.
const VALUE_BANDS: usize = 16;
const EVERYTHING: Band = Band { bits: 16, high: 0 };
/// The escapes of each offset.
const TIERS: usize = 3;

type PerSymbol<T> = heapless::Vec<T, MAX_SYMBOLS>;

/// How tokens are sorted into classes, of which the most frequent become symbols.
#[derive(Clone, Copy)]
struct Classes {
    value_bits: u8,
    precision: u8,
}

impl Classes {
    const COUNT: usize = VALUE_BANDS * OFFSETS * COPY_BANDS;

    /// A token's class. It is past the last if the value is larger than any that was expected.
    #[inline(always)]
    fn of(self, token: Match) -> usize {
        let bits = ((token.copies | 1).ilog2() as u8).saturating_sub(self.precision);
        let copies = (usize::from(bits) << self.precision) + usize::from(token.copies >> bits);
        let value = usize::from(token.value) >> self.value_bits;
        (value * OFFSETS + usize::from(token.offset)) * COPY_BANDS + copies
    }

    fn symbol(self, class: usize) -> Symbol {
        let copies = (class % COPY_BANDS) as u8;
        let bits = (copies >> self.precision).saturating_sub(1);
        Symbol {
            code_bits: 0,
            offset: (class / COPY_BANDS % OFFSETS) as u8,
            value: Band { bits: self.value_bits, high: (class / COPY_BANDS / OFFSETS) as u8 },
            copies: Band { bits, high: copies - (bits << self.precision) },
        }
    }
}

fn covers(symbol: &Symbol, token: Match) -> bool {
    let inside = |band: Band, number: u16| u32::from(number) & !band.mask() == band.base();
    inside(symbol.value, token.value) && inside(symbol.copies, token.copies)
}

/// A class that the sample has.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Seen {
    weight: u64,
    /// How many others were met before it.
    rank: u32,
    class: u32,
}

/// A symbol that is to get a code.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    weight: u64,
    symbol: Symbol,
    /// `None` for an escape.
    class: Option<usize>,
}

/// A code for every token.
pub struct Code {
    classes: Classes,
    /// In the order of the file.
    pub symbols: PerSymbol<Symbol>,
    codes: [u32; MAX_SYMBOLS],
    /// The symbol of each class; past the last if it has none.
    by_class: [u8; Classes::COUNT],
    /// For each offset, the symbols for tokens whose class has none, narrowest first.
    escapes: [[u8; TIERS]; OFFSETS],
}

impl Code {
    pub const ROOM: usize = Room::size::<Seen>(Classes::COUNT) + Room::size::<u16>(Classes::COUNT);

    /// The best code found for a sample, of a section that uses its first `offsets` offsets.
    pub fn train(
        host: &mut dyn Host,
        sample: Post<Weighted>,
        offsets: usize,
    ) -> Result<Self, Stop> {
        let mut code = None;
        host.alone("train: code", Self::ROOM, &mut |desk, room| {
            let mut largest = 3;
            sample.inbox(0, 0).for_each(desk, |weighted| {
                largest = weighted.token.value.max(largest);
                Ok(())
            })?;
            let width = largest.ilog2() as u8 + 1;
            let mut attempt = |classes| {
                let seen = count_classes(desk, sample, classes, &mut Room::new(room))?;
                Ok(Draft::new(seen, offsets, width, classes))
            };
            // One choice after the other: they hardly depend on each other.
            let least = width.saturating_sub(VALUE_BANDS.ilog2() as u8);
            let mut best: Draft = attempt(Classes { value_bits: least, precision: 0 })?;
            for value_bits in least + 1..width {
                best = best.or_cheaper(attempt(Classes { value_bits, precision: 0 })?);
            }
            for precision in 1..=MAX_PRECISION {
                let classes = Classes { precision, ..best.classes };
                best = best.or_cheaper(attempt(classes)?);
            }
            code = Some(Self::new(&best));
            Ok(())
        })?;
        code.ok_or(Stop::Host)
    }

    fn new(draft: &Draft) -> Self {
        let mut code = Self {
            classes: draft.classes,
            symbols: draft.candidates.iter().map(|choice| choice.symbol).collect(),
            codes: [0; MAX_SYMBOLS],
            by_class: [u8::MAX; Classes::COUNT],
            escapes: [[0; TIERS]; OFFSETS],
        };
        let mut codes = Codes::default();
        for (number, Candidate { symbol, class, .. }) in draft.candidates.iter().enumerate() {
            code.codes[number] =
                codes.next(symbol.code_bits).expect("the lengths make a prefix code");
            match class {
                Some(class) => code.by_class[*class] = number as u8,
                None => {
                    code.escapes[usize::from(symbol.offset)][tier(symbol.copies.mask())] =
                        number as u8
                }
            }
        }
        code
    }

    #[cold]
    fn escape(&self, token: Match) -> usize {
        let [narrow, middle, wide] = self.escapes[usize::from(token.offset)].map(usize::from);
        let fits = |&number: &usize| covers(&self.symbols[number], token);
        [narrow, middle].into_iter().find(fits).unwrap_or(wide)
    }

    /// A token's bits, and how many they are.
    #[inline(always)]
    pub fn bits(&self, token: Match) -> (u64, u8) {
        let number = match self.by_class.get(self.classes.of(token)) {
            Some(&own) if usize::from(own) < self.symbols.len() => usize::from(own),
            _ => self.escape(token),
        };
        let Symbol { code_bits, value, copies, .. } = self.symbols[number];
        let low = |band: Band, number: u16| u64::from(u32::from(number) & band.mask());
        let raw = low(value, token.value) | low(copies, token.copies) << value.bits;
        (u64::from(self.codes[number]) | raw << code_bits, code_bits + value.bits + copies.bits)
    }
}

/// The copies of the narrower escapes.
const ESCAPE_COPIES: [Band; TIERS - 1] = [Band { bits: 4, high: 0 }, Band { bits: 9, high: 0 }];

/// The narrowest escape that has this many copies.
fn tier(copies: u32) -> usize {
    ESCAPE_COPIES.iter().filter(|band| copies > band.mask()).count()
}

/// The classes of a sample, the heaviest first.
fn count_classes<'a>(
    desk: &mut dyn Desk,
    sample: Post<Weighted>,
    classes: Classes,
    room: &mut Room<'a>,
) -> Result<&'a [Seen], Stop> {
    let seen = room.take::<Seen>(Classes::COUNT)?;
    let ranks = room.take::<u16>(Classes::COUNT)?;
    ranks.fill(u16::MAX);
    let mut count = 0;
    sample.inbox(0, 0).for_each(desk, |&Weighted { token, weight, .. }| {
        let class = classes.of(token);
        if ranks[class] == u16::MAX {
            ranks[class] = count as u16;
            seen[count] = Seen { weight: 0, rank: count as u32, class: class as u32 };
            count += 1;
        }
        seen[usize::from(ranks[class])].weight += u64::from(weight.max(1));
        Ok(())
    })?;
    seen[..count].sort_unstable_by_key(|seen| (Reverse(seen.weight), seen.rank));
    Ok(&seen[..count])
}

/// The symbols for one way of sorting tokens into classes.
struct Draft {
    classes: Classes,
    /// The shortest code first.
    candidates: PerSymbol<Candidate>,
    /// The weighted bits of the sample.
    cost: u64,
}

impl Draft {
    /// The draft for a sample whose values have `width` bits.
    fn new(seen: &[Seen], offsets: usize, width: u8, classes: Classes) -> Self {
        let usual = Band { bits: width, high: 0 };
        let tiers =
            [(usual, ESCAPE_COPIES[0]), (usual, ESCAPE_COPIES[1]), (EVERYTHING, EVERYTHING)];
        let mut candidates = PerSymbol::new();
        for offset in 0..offsets as u8 {
            let symbols =
                tiers.map(|(value, copies)| Symbol { code_bits: 0, offset, value, copies });
            candidates.extend(symbols.map(|symbol| Candidate { weight: 0, symbol, class: None }));
        }
        let (common, rare) = seen.split_at(seen.len().min(MAX_SYMBOLS - candidates.len()));
        for seen in rare {
            let Symbol { offset, copies, .. } = classes.symbol(seen.class as usize);
            candidates[usize::from(offset) * TIERS + tier(copies.base())].weight += seen.weight;
        }
        for &Seen { weight, class, .. } in common {
            let class = class as usize;
            candidates.extend([Candidate {
                weight,
                symbol: classes.symbol(class),
                class: Some(class),
            }]);
        }

        // Escapes also stand for whatever the sample missed.
        let floor = seen.last().map_or(1, |lightest| lightest.weight);
        candidates.iter_mut().for_each(|choice| choice.weight = floor.max(choice.weight));
        candidates.sort_unstable();
        let weights: PerSymbol<u64> = candidates.iter().map(|choice| choice.weight).collect();
        let mut cost = 0;
        for (Candidate { weight, symbol, .. }, length) in
            candidates.iter_mut().zip(code_lengths(&weights))
        {
            symbol.code_bits = length;
            cost += *weight * u64::from(length + symbol.value.bits + symbol.copies.bits);
        }
        candidates.reverse();
        Self { classes, candidates, cost }
    }

    fn or_cheaper(self, other: Self) -> Self {
        if other.cost < self.cost { other } else { self }
    }
}
