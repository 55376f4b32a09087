//! Writes out the vocabulary of `tiktoken-rs`'s `o200k_base`: each token's length and bytes, in order of rank.

use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    let tokenizer = tiktoken_rs::o200k_base()?;
    let mut vocabulary = Vec::new();
    // The special tokens come after a gap in the ranks.
    for token in (0..).map_while(|rank| tokenizer.decode_bytes(&[rank]).ok()) {
        vocabulary.push(u8::try_from(token.len())?);
        vocabulary.extend(token);
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("vocabulary"), vocabulary)?)
}
