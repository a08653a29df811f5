//! Gives the shared library a name that holds wherever it is installed.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    // Apple's linker would otherwise have each program look in the folder where it was built.
    if std::env::var("CARGO_CFG_TARGET_VENDOR").is_ok_and(|vendor| vendor == "apple") {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-install_name,@rpath/libcanju_capi.dylib");
    }
}
