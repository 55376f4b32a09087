//! Bundles the page for a release build. A debug build bundles it on first use, so that compiling never waits for npm.

#[path = "src/bundle.rs"]
mod bundle;

use std::env::var_os;
use std::path::PathBuf;

fn main() {
    println!("cargo::rustc-check-cfg=cfg(embedded)");
    println!("cargo::rerun-if-changed=build.rs");
    if var_os("PROFILE").is_some_and(|profile| profile == "debug") {
        return;
    }
    let folder = |variable| PathBuf::from(var_os(variable).expect("Cargo sets it"));
    let root = folder("CARGO_MANIFEST_DIR").join("../..");
    for source in bundle::SOURCES {
        println!("cargo::rerun-if-changed={}", root.join(source).display());
    }
    match bundle::current(&root, &folder("OUT_DIR")) {
        Ok(page) => println!("cargo::rustc-cfg=embedded\ncargo::rustc-env=TOLD_PAGE={}", page.display()),
        Err(error) => error.to_string().lines().for_each(|line| println!("cargo::error={line}")),
    }
}
