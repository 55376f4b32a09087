//! The system prompts that a thread's records hold.

use crate::claude_code::log::{Payload, Thread};
use told_core::Text;

pub struct SystemPrompt<'a> {
    pub prefix: Option<&'a Text>,
    pub pieces: &'a [Text],
}

impl<'a> SystemPrompt<'a> {
    /// That of the first request.
    pub fn of(thread: &'a Thread) -> Option<Self> {
        Self::first(Self::recorded(thread))
    }

    /// The last that was recorded before an entry.
    pub fn before(thread: &'a Thread, entry: usize) -> Option<Self> {
        let earlier = Self::recorded(thread).take_while(|(at, _)| *at < entry).count();
        Self::first(Self::recorded(thread).skip(earlier.checked_sub(1)?))
    }

    /// A prompt is recorded twice, and only the second record has the prefix.
    fn first(mut records: impl Iterator<Item = (usize, Self)>) -> Option<Self> {
        let (_, first) = records.next()?;
        Some(Self { prefix: first.prefix.or_else(|| records.next()?.1.prefix), ..first })
    }

    fn recorded(thread: &'a Thread) -> impl Iterator<Item = (usize, Self)> {
        thread.attachments().filter_map(|(entry, attachment)| match &attachment.payload {
            Payload::Request { prefix, system, .. } if !system.is_empty() => {
                Some((entry, Self { prefix: prefix.as_ref(), pieces: system }))
            }
            _ => None,
        })
    }
}
