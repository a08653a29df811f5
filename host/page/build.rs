//! Has the crate built again when a file is added to the page.

fn main() {
    let is_embedded = std::env::var_os("CARGO_FEATURE_SITE").is_some();
    println!("cargo::rerun-if-changed={}", if is_embedded { "site" } else { "build.rs" });
}
