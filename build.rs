//! How the command is linked.

use std::env::var;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let target = var("TARGET").unwrap_or_default();
    let is_static = var("CARGO_CFG_TARGET_FEATURE").is_ok_and(|list| list.contains("crt-static"));
    if target.ends_with("-linux-gnu") && !is_static {
        // At a fixed address, as Go does. Relocations would take a tenth of a short run.
        println!("cargo::rustc-link-arg-bins=-no-pie");
    } else if target.ends_with("-windows-msvc") {
        // The main thread gets the stack that the others have, in place of 1 MiB.
        println!("cargo::rustc-link-arg-bins=/STACK:{}", 8 << 20);
    }
}
