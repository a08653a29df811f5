//! Sizes, counts and times, written for people.
//!
//! In WebAssembly they are bare numbers: the page has its own words for them, and indicatif would
//! bring bindings to JavaScript with it.

#[cfg(not(target_family = "wasm"))]
pub(crate) use indicatif::{BinaryBytes, HumanBytes, HumanCount, HumanDuration};
#[cfg(target_family = "wasm")]
pub(crate) use {
    std::convert::identity as BinaryBytes, std::convert::identity as HumanBytes,
    std::convert::identity as HumanCount,
};

#[cfg(target_family = "wasm")]
#[allow(non_snake_case, reason = "it stands for indicatif's type")]
pub(crate) fn HumanDuration(time: std::time::Duration) -> String {
    format!("{} s", time.as_secs())
}

/// A size to ask for. It is rounded up, so that what is printed is enough.
pub(crate) fn at_least(bytes: u64) -> String {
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
