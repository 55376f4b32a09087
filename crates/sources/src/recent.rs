//! Decodes and keeps once what nearly every session repeats: definitions, prompts, instruction files and tool lists.
//!
//! Children that hold one text then share its memory, and the library hashes it once. It also saves about 3% of an index.

use rustc_hash::FxHashMap;
use std::any::{Any, TypeId};
use std::cell::RefCell;

const MOST_BYTES: usize = 2 << 20;

#[derive(Default)]
struct Recent {
    /// By the function that decoded it, and its source.
    values: FxHashMap<TypeId, FxHashMap<Box<str>, Box<dyn Any>>>,
    bytes: usize,
}

/// What `decode` makes of the source. Its clones should share their texts.
pub fn decoded<T: Clone + 'static, F: Fn(&str) -> T + 'static>(source: &str, decode: F) -> T {
    thread_local! {
        static RECENT: RefCell<Recent> = RefCell::default();
    }
    RECENT.with_borrow_mut(|recent| {
        if recent.bytes > MOST_BYTES {
            *recent = Recent::default();
        }
        let values = recent.values.entry(TypeId::of::<F>()).or_default();
        values.get(source).and_then(|known| known.downcast_ref()).cloned().unwrap_or_else(|| {
            let value = decode(source);
            values.insert(source.into(), Box::new(value.clone()));
            recent.bytes += source.len();
            value
        })
    })
}
