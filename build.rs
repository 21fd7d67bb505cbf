//! Links the command at a fixed address on Linux, as Go does. Relocating its tables at each start
//! would take a tenth of a short run.

use std::env::var;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let is_gnu_linux = var("TARGET").is_ok_and(|target| target.ends_with("-linux-gnu"));
    let is_static = var("CARGO_CFG_TARGET_FEATURE").is_ok_and(|list| list.contains("crt-static"));
    if is_gnu_linux && !is_static {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
