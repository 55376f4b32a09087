fn main() {
    // Both folders are embedded in the binary.
    println!("cargo::rerun-if-changed=../ui/dist");
    println!("cargo::rerun-if-changed=../fixtures/examples");
    tauri_build::build();
}
