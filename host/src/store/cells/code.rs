//! Choosing a section's symbols and their prefix code from a sample of its tokens.
//!
//! All arithmetic is on integers, so that every machine makes the same choices.

use canju_core::xiangqi::table::codec::{Band, Codes, MAX_CODE_BITS, MAX_SYMBOLS, OFFSETS, Symbol};

use super::lz::Match;

/// A token of the sample, and how many of the section's it stands for, on any scale.
pub type Weighted = (Match, u32);

/// A number of copies keeps its top one, two or three bits in the symbol.
const MAX_PRECISION: u8 = 2;
/// The bands of copies at the highest precision.
const COPY_BANDS: usize = 64;
/// Values are cut into at most this many bands.
const VALUE_BANDS: usize = 16;
const EVERYTHING: Band = Band { bits: 16, high: 0 };

/// How tokens are sorted into classes, of which the most frequent become symbols.
#[derive(Clone, Copy)]
struct Classes {
    value_bits: u8,
    precision: u8,
}

impl Classes {
    const COUNT: usize = VALUE_BANDS * OFFSETS * COPY_BANDS;

    /// A token's class, unless its value is larger than any that was expected.
    #[inline(always)]
    fn of(self, token: Match) -> Option<usize> {
        let bits = ((token.copies | 1).ilog2() as u8).saturating_sub(self.precision);
        let copies = (usize::from(bits) << self.precision) + usize::from(token.copies >> bits);
        let value = usize::from(token.value) >> self.value_bits;
        (value < VALUE_BANDS)
            .then(|| (value * OFFSETS + usize::from(token.offset)) * COPY_BANDS + copies)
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

/// The lengths of the best prefix code with none above [`MAX_CODE_BITS`], for at least two weights
/// in ascending order: Larmore and Hirschberg's package-merge.
fn code_lengths(weights: &[u64]) -> Vec<u8> {
    // For each length from the longest: its coins in ascending order, and whether each is a symbol.
    let mut levels: Vec<Vec<(u64, bool)>> = Vec::new();
    for _ in 0..MAX_CODE_BITS {
        let pairs = levels.last().map_or(&[][..], |coins| coins.as_chunks().0);
        let packages = pairs.iter().map(|[a, b]| (a.0 + b.0, false));
        let mut coins: Vec<_> =
            weights.iter().map(|&weight| (weight, true)).chain(packages).collect();
        coins.sort_by_key(|coin| coin.0);
        levels.push(coins);
    }
    let (mut lengths, mut taken) = (vec![0; weights.len()], 2 * weights.len() - 2);
    for coins in levels.iter().rev() {
        let symbols = coins[..taken].iter().filter(|coin| coin.1).count();
        lengths[..symbols].iter_mut().for_each(|length| *length += 1);
        taken = 2 * (taken - symbols);
    }
    lengths
}

/// A code for every token.
pub struct Code {
    classes: Classes,
    /// In the order of the file.
    pub symbols: Vec<Symbol>,
    codes: Vec<u32>,
    /// The symbol of each class; past the last if it has none.
    by_class: Vec<u8>,
    /// For each offset, the symbols for tokens whose class has none, narrowest first.
    escapes: [Vec<u8>; OFFSETS],
    /// The weighted bits of the sample.
    cost: u64,
}

impl Code {
    /// The best code found for a sample, of a section that uses its first `offsets` offsets.
    pub fn train(sample: &[Weighted], offsets: usize) -> Self {
        let largest = sample.iter().map(|(token, _)| token.value).fold(3, u16::max);
        let width = largest.ilog2() as u8 + 1;
        let least = width.saturating_sub(VALUE_BANDS.ilog2() as u8);
        let build = |value_bits, precision| {
            Self::new(sample, offsets, width, Classes { value_bits, precision })
        };
        // One choice after the other: they hardly depend on each other.
        let coarse = (least..width).map(|value_bits| build(value_bits, 0));
        let coarse = coarse.min_by_key(|code| code.cost).expect("a value has bits");
        let value_bits = coarse.classes.value_bits;
        let finer = (1..=MAX_PRECISION).map(|precision| build(value_bits, precision));
        finer.fold(coarse, |best, code| if code.cost < best.cost { code } else { best })
    }

    fn new(sample: &[Weighted], offsets: usize, width: u8, classes: Classes) -> Self {
        let (mut weights, mut seen) = (vec![0_u64; Classes::COUNT], Vec::new());
        for &(token, weight) in sample {
            let class = classes.of(token).expect("the bands cover the sample's values");
            if weights[class] == 0 {
                seen.push(class);
            }
            weights[class] += u64::from(weight.max(1));
        }
        seen.sort_by_key(|&class| std::cmp::Reverse(weights[class]));

        let usual = Band { bits: width, high: 0 };
        let tiers = [(usual, Band { bits: 4, high: 0 }), (usual, Band { bits: 9, high: 0 })];
        let tiers = [tiers[0], tiers[1], (EVERYTHING, EVERYTHING)];
        let escapes = (0..offsets as u8).flat_map(|offset| {
            tiers.map(|(value, copies)| (0, Symbol { code_bits: 0, offset, value, copies }, None))
        });
        let mut chosen: Vec<(u64, Symbol, Option<usize>)> = escapes.collect();
        let (common, rare) = seen.split_at(seen.len().min(MAX_SYMBOLS - chosen.len()));
        for &class in rare {
            let Symbol { offset, copies, .. } = classes.symbol(class);
            let tier = tiers.iter().filter(|tier| copies.base() > tier.1.mask()).count();
            chosen[usize::from(offset) * tiers.len() + tier].0 += weights[class];
        }
        chosen.extend(
            common.iter().map(|&class| (weights[class], classes.symbol(class), Some(class))),
        );

        // Escapes also stand for whatever the sample missed.
        let floor = seen.iter().map(|&class| weights[class]).min().unwrap_or(1);
        chosen.iter_mut().for_each(|(weight, ..)| *weight = floor.max(*weight));
        chosen.sort();
        let lengths = code_lengths(&chosen.iter().map(|entry| entry.0).collect::<Vec<_>>());
        let mut code = Self {
            classes,
            symbols: Vec::new(),
            codes: Vec::new(),
            by_class: vec![u8::MAX; Classes::COUNT],
            escapes: Default::default(),
            cost: 0,
        };
        let mut codes = Codes::default();
        for ((weight, symbol, class), code_bits) in chosen.into_iter().zip(lengths).rev() {
            let number = code.symbols.len() as u8;
            match class {
                Some(class) => code.by_class[class] = number,
                None => code.escapes[usize::from(symbol.offset)].push(number),
            }
            code.cost += weight * u64::from(code_bits + symbol.value.bits + symbol.copies.bits);
            code.symbols.push(Symbol { code_bits, ..symbol });
            code.codes.push(codes.next(code_bits).expect("the lengths make a prefix code"));
        }
        for escapes in &mut code.escapes {
            escapes.sort_by_key(|&number| code.symbols[usize::from(number)].copies);
        }
        code
    }

    /// A token's bits, and how many they are.
    #[inline]
    pub fn bits(&self, token: Match) -> (u64, u8) {
        let own = self.classes.of(token).map(|class| usize::from(self.by_class[class]));
        let number = own.filter(|&number| number < self.symbols.len()).unwrap_or_else(|| {
            let mut escapes =
                self.escapes[usize::from(token.offset)].iter().map(|&n| usize::from(n));
            escapes.find(|&n| covers(&self.symbols[n], token)).expect("the last escape covers all")
        });
        let Symbol { code_bits, value, copies, .. } = self.symbols[number];
        let low = |band: Band, number: u16| u64::from(u32::from(number) & band.mask());
        let raw = low(value, token.value) | low(copies, token.copies) << value.bits;
        (u64::from(self.codes[number]) | raw << code_bits, code_bits + value.bits + copies.bits)
    }
}
