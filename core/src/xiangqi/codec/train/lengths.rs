//! The best prefix code with no long codes: Larmore and Hirschberg's package-merge.

use crate::xiangqi::table::codec::{MAX_CODE_BITS, MAX_SYMBOLS};

/// The symbols, and fewer packages than that.
const MOST_COINS: usize = 2 * MAX_SYMBOLS;

/// The lengths of the codes for at least two weights in ascending order. None is above
/// [`MAX_CODE_BITS`].
pub fn code_lengths(weights: &[u64]) -> [u8; MAX_SYMBOLS] {
    // For each length from the longest, and each of its coins in ascending order: whether that is a
    // symbol, and not a package of two coins of the length before.
    let mut is_symbol = [[false; MOST_COINS]; MAX_CODE_BITS as usize];
    let mut coins = heapless::Vec::<u64, MOST_COINS>::new();
    for is_symbol in &mut is_symbol {
        let before = core::mem::take(&mut coins);
        let mut packages = before.as_chunks().0.iter().map(|[a, b]| a + b).peekable();
        for &weight in weights {
            coins.extend(core::iter::from_fn(|| packages.next_if(|&package| package < weight)));
            is_symbol[coins.len()] = true;
            coins.extend([weight]);
        }
        coins.extend(packages);
    }
    let mut lengths = [0; MAX_SYMBOLS];
    let mut taken = 2 * weights.len() - 2;
    for is_symbol in is_symbol.iter().rev() {
        let symbols = is_symbol[..taken].iter().filter(|&&is_symbol| is_symbol).count();
        lengths[..symbols].iter_mut().for_each(|length| *length += 1);
        taken = 2 * (taken - symbols);
    }
    lengths
}
