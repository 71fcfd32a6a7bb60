fn main() {
    // `include_dir!` cannot tell Cargo about the folders that it reads.
    println!("cargo::rerun-if-changed=presets");
    println!("cargo::rerun-if-changed=shaders");
}
