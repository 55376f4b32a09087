//! Finds and reads the logs at a path, and does nothing else: `bench/harnesses.py` times the readers with it.

use rayon::prelude::*;
use told_sources::{Context, Machine, discover};

/// The program's own allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::path::PathBuf::from(std::env::args_os().nth(1).ok_or("usage: read PATH")?);
    let machine = Machine::at(&path);
    let count = |set: &told_sources::LogSet| -> usize {
        set.read(&Context::new(&machine)).runs.iter().map(|run| run.delegations.len()).sum()
    };
    println!("{}", discover(Some(&path), &machine)?.par_iter().map(count).sum::<usize>());
    Ok(())
}
