//! Turns one of `canju_tests::properties` into a fuzz target.

/// The entry points of a target. It plants its seeds before libFuzzer reads the corpus.
#[macro_export]
macro_rules! target {
    ($property:ident) => {
        use canju_tests::properties::$property;

        libfuzzer_sys::fuzz_target!(
            init: $property.sow(concat!(env!("CARGO_MANIFEST_DIR"), "/corpus").as_ref()),
            |data: &[u8]| {
                ($property.check)(data);
            }
        );
    };
}
