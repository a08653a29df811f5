//! Sizes, counts and times, written for people.
//!
//! In WebAssembly they are bare numbers: the page has its own words for them, and indicatif would
//! bring bindings to JavaScript with it.

#[cfg(not(target_family = "wasm"))]
pub use indicatif::{BinaryBytes, HumanBytes, HumanCount};
#[cfg(target_family = "wasm")]
pub use {
    std::convert::identity as BinaryBytes, std::convert::identity as HumanBytes,
    std::convert::identity as HumanCount,
};

use canju_text::language::Words;

/// A rough time, in the largest unit that it has two of.
pub(crate) fn duration(time: std::time::Duration) -> Words {
    const UNITS: [(u64, &str, &str); 5] = [
        (365 * 86_400, "years", "年"),
        (86_400, "days", "天"),
        (3600, "hours", "小时"),
        (60, "minutes", "分钟"),
        (1, "seconds", "秒"),
    ];
    let seconds = time.as_secs().max(2);
    let (unit, english, chinese) =
        *UNITS.iter().find(|it| seconds >= 2 * it.0).unwrap_or(&UNITS[4]);
    let count = seconds.saturating_add(unit / 2) / unit;
    Words::new(format!("{count} {english}"), format!("{count} {chinese}"))
}

/// A size to ask for. It is rounded up, so that what is printed is enough.
pub fn at_least(bytes: u64) -> String {
    let unit = 1_u128 << (bytes.max(1).ilog2() / 10 * 10);
    let hundredths = (100 * u128::from(bytes)).div_ceil(unit);
    BinaryBytes(u64::try_from(hundredths * unit / 100).unwrap_or(u64::MAX)).to_string()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_size_to_ask_for_is_never_rounded_down() {
        let asked = [31, 1024, 1025, 1264].map(|mebibytes| super::at_least(mebibytes << 20));
        assert_eq!(asked, ["31.00 MiB", "1.00 GiB", "1.01 GiB", "1.24 GiB"]);
    }
}
