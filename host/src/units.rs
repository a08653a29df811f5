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
