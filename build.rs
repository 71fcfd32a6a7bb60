//! Reads Khronos's registry, and builds the recorder, which the program carries inside itself.

#[path = "recorder/registry.rs"]
mod registry;

use std::{env, fs, path::PathBuf, process::Command};

fn main() {
    // `include_dir!` cannot tell Cargo about the folders that it reads.
    for folder in ["presets", "shaders", "recorder"] {
        println!("cargo::rerun-if-changed={folder}");
    }
    let variable = |name: &str| env::var(name).unwrap_or_default();
    let out = PathBuf::from(variable("OUT_DIR"));
    for (name, text) in registry::files() {
        fs::write(out.join(name), text).unwrap();
    }

    let (library, system) = (out.join("recorder"), ["OS", "ENV", "ARCH"]);
    let system = system.map(|part| variable(&format!("CARGO_CFG_TARGET_{part}")));
    let flags: &[&str] = match system.each_ref().map(String::as_str) {
        // A hook's address must be its own, whatever the program defines.
        ["linux", "gnu", "x86_64" | "aarch64"] => &["-Clink-arg=-Wl,-Bsymbolic"],
        ["windows", _, "x86_64"] => &[],
        _ => return fs::write(library, []).unwrap(),
    };
    let mut rustc = Command::new(variable("RUSTC"));
    rustc.args(["recorder/lib.rs", "--crate-name=recorder", "--crate-type=cdylib", "--edition=2024"]);
    rustc.args(["-Copt-level=2", "-Cpanic=abort", "-Cstrip=symbols", "--cap-lints=warn"]).args(flags);
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    rustc.args(["--target", &variable("TARGET"), "-o"]).arg(library.with_extension("built"));
    assert!(rustc.status().unwrap().success(), "the recorder does not build");
    fs::rename(library.with_extension("built"), library).unwrap();
}
