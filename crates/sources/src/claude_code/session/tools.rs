//! What the logs and the definition prove of a child's tools.

use super::case::Case;
use crate::claude_code::grants::{self, Declaration};
use crate::claude_code::log::{Attachment, Block, Entry, Payload, Thread, ToolList};
use crate::disk::Period;
use std::ops::Range;
use told_core::{Defect, Evidence, Mechanism, Tools};

/// What one thread's records say of its own tools.
#[derive(Default)]
pub struct Recorded<'a> {
    /// The first list, which is that of the first request.
    list: Option<&'a ToolList>,
    names: Vec<String>,
    deferred: Vec<String>,
    failed_servers: Vec<&'a str>,
}

impl<'a> Recorded<'a> {
    pub fn of(thread: &'a Thread) -> Self {
        Self::during(thread, 0..usize::MAX)
    }

    /// What it had at a call. A session that is resumed may have other tools than before.
    fn at(thread: &'a Thread, call: usize) -> Option<Self> {
        let lists_tools = |attachment: &Attachment| {
            attachment.kind == "prompt_snapshot"
                && matches!(attachment.payload, Payload::Request { tools: Some(_), .. })
        };
        let earlier = thread.attachments().take_while(|&(entry, _)| entry < call);
        let (listed, _) = earlier.filter(|(_, attachment)| lists_tools(attachment)).last()?;
        Some(Self::during(thread, listed..call + 1))
    }

    fn during(thread: &'a Thread, entries: Range<usize>) -> Self {
        let mut recorded = Self::default();
        for (entry, attachment) in thread.attachments().take_while(|&(entry, _)| entry < entries.end) {
            match &attachment.payload {
                Payload::Request { tools: Some(list), .. } if entries.contains(&entry) => {
                    recorded.list.get_or_insert(&**list);
                    add(&mut recorded.names, &list.names);
                    add(&mut recorded.deferred, &list.deferred);
                }
                Payload::Deferred { names, failed_servers } => {
                    add(&mut recorded.deferred, names);
                    recorded.failed_servers.extend(failed_servers.iter().map(String::as_str));
                }
                _ => {}
            }
        }
        for block in thread.entries.iter().take(entries.end).skip(entries.start).flat_map(Entry::blocks) {
            if let Block::Call(call) = block
                && !recorded.deferred.contains(&call.name)
                && thread.result(call).is_some_and(|(_, result)| result.outcome.proves_presence())
            {
                add(&mut recorded.names, std::slice::from_ref(&call.name));
            }
        }
        recorded
    }
}

impl Case<'_> {
    /// The tools, and those that the definition lists in vain.
    pub fn tools(&self) -> (Tools, Vec<Defect>) {
        let own = self.child.map(|child| Recorded::of(child.thread)).unwrap_or_default();
        let parent = self.site.map(|site| &self.session.parent(site.parent).tools);
        let mut tools = grants::unknown_tools();
        if let Some(parent) = parent {
            tools.parent = [&parent.names[..], &parent.deferred].concat();
            tools.parent_complete = parent.list.is_some();
        }
        let forked_at = self.parent.zip(self.site).filter(|_| self.mechanism == Mechanism::Fork);
        let at_fork = forked_at.and_then(|(parent, site)| Recorded::at(parent.thread, site.entry));
        let source = at_fork.as_ref().or(forked_at.and(parent)).unwrap_or(&own);
        (tools.names, tools.deferred) = (source.names.clone(), source.deferred.clone());
        add(&mut tools.names, &own.names);
        tools.complete = source.list.is_some();
        tools.schemas = source.list.map(|list| list.schemas.clone());
        if !tools.complete && self.started {
            tools.gap = Some("Only a child's own log from release 2.1.275 or later records its tool list.".into());
        }
        if self.mechanism == Mechanism::Fork {
            tools.how_to_grant =
                Some("A fork has exactly its parent's tools, so make `{tool}` available to the session.".into());
            return (tools, Vec::new());
        }
        let (written, effective) = self.declarations();
        if !self.is_built_in {
            (tools.declared, tools.disallowed) = (written.list().cloned(), written.disallowed.clone());
        }
        grants::limit(&mut tools, &effective, self.role());
        if tools.complete {
            grants::bar_search_beside_bash(&mut tools, self.setting.release);
            tools.at_most = None;
            let failed = own.failed_servers.iter().chain(parent.iter().flat_map(|parent| &parent.failed_servers));
            failed.for_each(|server| grants::bar_failed_server(&mut tools, server));
        }
        let Tools { barred, names, deferred, .. } = &mut tools;
        barred.retain(|barred| !names.contains(&barred.name) && !deferred.contains(&barred.name));
        let line = self.loaded.as_ref().and_then(|loaded| Some(loaded.as_of_run()?.tools.as_ref()?.line));
        let dropped =
            if self.is_built_in { Vec::new() } else { grants::dropped(&tools, &written, self.setting.release, line) };
        (tools, dropped)
    }

    /// The declaration as its author wrote it, and as the harness is best known to have read it.
    fn declarations(&self) -> (Declaration, Declaration) {
        if self.is_undefined_teammate() {
            return Default::default();
        }
        let file = self
            .loaded
            .as_ref()
            .and_then(|loaded| Some(Declaration::of_file(loaded.as_of_run()?, loaded.evidence, self.setting.release)));
        let limits = self.child.and_then(|child| child.thread.tool_limits.as_ref()).map(Declaration::of_limits);
        let edited = self.edited_declaration();
        // The listing says "All tools" of a blank list too, so it settles the matter only when it restricts.
        let listing = self.listed.map(|listed| Declaration::of_listing(&listed.tools));
        let listing = listing.filter(|listing| listing.list().is_some() || !listing.disallowed.is_empty());
        let logged = limits.or(listing.map(|listing| edited.into_iter().fold(listing, Declaration::either)));
        let proved_file = file.clone().filter(|file| file.evidence.is_proof() && !self.is_stale());
        let mut effective = logged.clone().or(file.clone()).unwrap_or_default();
        effective
            .disallowed
            .extend(proved_file.iter().flat_map(|file| &file.disallowed).filter(|_| logged.is_some()).cloned());
        (proved_file.or(logged).or(file).unwrap_or_default(), effective)
    }

    /// A session that is resumed after an edit reads the file anew, and its log may keep the listing from before.
    fn edited_declaration(&self) -> Option<Declaration> {
        let whole_session = Period::new(self.session.started_at, Some(self.setting.period.spawn));
        let file = self.project.edit_within(self.loaded.as_ref()?, whole_session)?;
        Some(Declaration::of_file(&file, Evidence::Disk, self.setting.release))
    }
}

fn add(names: &mut Vec<String>, more: &[String]) {
    for name in more {
        if !names.contains(name) {
            names.push(name.clone());
        }
    }
}
