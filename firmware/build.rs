//! Hands the linker the memory map of the board that is being built.

use std::path::PathBuf;
use std::{env, fs};

fn main() {
    println!("cargo::rerun-if-changed=memory");
    println!("cargo::rerun-if-env-changed=DEFMT_LOG");
    if env::var("CARGO_CFG_TARGET_OS").as_deref() != Ok("none") {
        return;
    }
    // defmt's own default keeps only errors.
    if env::var_os("DEFMT_LOG").is_none() {
        println!("cargo::rustc-env=DEFMT_LOG=info");
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    // A board's feature and its map have the same name. `pico` has `pico-probe`'s feature, and so its map.
    for map in fs::read_dir("memory").expect("the folder of memory maps") {
        let map = map.expect("a memory map").path();
        let board = map.file_stem().unwrap_or_default().to_string_lossy();
        let feature = format!("CARGO_FEATURE_{}", board.to_uppercase().replace('-', "_"));
        if env::var_os(feature).is_some() {
            fs::copy(&map, out.join("memory.x")).expect("a copy of the memory map");
        }
    }
    println!("cargo::rustc-link-search={}", out.display());
    println!("cargo::rustc-link-arg-bins=--nmagic");
    println!("cargo::rustc-link-arg-bins=-Tlink.x");
    println!("cargo::rustc-link-arg-bins=-Tdefmt.x");
}
