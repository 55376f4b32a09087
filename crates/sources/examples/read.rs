//! Finds and reads the logs at a path, and does nothing else: `bench/harnesses.py` times the readers with it.

use rayon::prelude::*;
use std::collections::HashSet;
use told_sources::{Context, Machine, discover};

/// The program's own allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::path::PathBuf::from(std::env::args_os().nth(1).ok_or("usage: read PATH")?);
    let machine = Machine::at(&path);
    let ids = |set: &told_sources::LogSet| {
        let runs = set.read(&Context::new(&machine)).runs;
        runs.into_iter().flat_map(|run| run.delegations).map(|delegation| delegation.id)
    };
    // A copied session repeats its delegations.
    let found: HashSet<String> = discover(Some(&path), &machine)?.par_iter().flat_map_iter(ids).collect();
    println!("{}", found.len());
    Ok(())
}
