//! What a child was told in its first request, in the order sent, and what only its parent's log says it was told later.

use super::case::Case;
use super::life::Life;
use super::system_prompt::SystemPrompt;
use super::{parts, turns};
use crate::claude_code::log::{Block, Body, Entry, Payload, Thread, Voice};
use crate::claude_code::rebuilt;
use crate::claude_code::release::*;
use told_core::{Channel, Mechanism, Outcome, Part, PartKind, Text, TurnRole, UnsentInstructions};

#[derive(Default)]
pub struct Input {
    pub parts: Vec<Part>,
    pub unsent_instructions: Option<UnsentInstructions>,
    /// How many of the parts are the system prompt.
    pub system_parts: usize,
}

impl Case<'_> {
    pub fn input(&self) -> Input {
        let mut input = Input::default();
        if !self.started {
            input.parts.extend(self.prompt());
            return input;
        }
        let opening = self.child.map_or(&[][..], |child| &child.thread.entries[..self.first_reply]);
        let logged = match self.mechanism {
            Mechanism::Fork => self.inherited(opening),
            _ => self.opening(opening),
        };
        let (mut before, task_and_after) = arrange(logged);
        input.parts = self.system();
        input.system_parts = input.parts.len();
        if self.system_prompt.is_some() && (self.is_opening_whole(opening) || has(&before, PartKind::Instructions)) {
            input.unsent_instructions = self.unsent_instructions(&before);
        } else {
            let logs_hooks = self.child.is_some() && self.setting.release.surely(LOGS_START_HOOKS);
            let hook = (!logs_hooks).then(|| rebuilt::start_hook(self.project, self.setting.release)).flatten();
            let (files, unsent) = rebuilt::instructions(self.project, self.loaded.as_ref(), self.role(), self.setting);
            before.splice(0..0, hook.into_iter().chain(files));
            input.unsent_instructions = unsent;
        }
        input.parts.extend(before.into_iter().chain(task_and_after));
        if let Some(loaded) =
            self.loaded.as_ref().filter(|_| !self.logs_skills() && !has(&input.parts, PartKind::Skill))
            && self.setting.release.surely(PRELOADS_SKILLS)
        {
            input.parts.extend(self.project.preloaded_skills(loaded, self.setting));
        }
        input
    }

    pub fn logs_skills(&self) -> bool {
        self.has_own_log() && self.setting.release.surely(LOGS_SKILLS)
    }

    fn prompt(&self) -> Option<Part> {
        Some(Part::recorded(PartKind::Task, self.site?.call.argument("prompt")?))
    }

    fn system(&self) -> Vec<Part> {
        let Some(SystemPrompt { prefix, pieces }) = self.system_prompt else {
            let gap = match self.has_own_log() {
                true => "This release does not log the harness's own text. Releases from 2.1.275 do.",
                false => "The child's own log was not found.",
            };
            return rebuilt::system_prompt(self.loaded.as_ref(), self.role(), gap);
        };
        let definition = self.recorded_body().filter(|_| !self.is_built_in).map(|body| Part {
            path: self.loaded.as_ref().map(|loaded| loaded.path.clone()),
            first_line: self.loaded.as_ref().filter(|loaded| *loaded.body == *body).map(|loaded| loaded.file.body_line),
            ..Part::recorded(PartKind::Definition, turns::shared(&pieces[0], body))
        });
        parts::system_prompt(prefix, pieces, definition)
    }

    /// The records before the first reply, each as a group of parts.
    fn opening(&self, entries: &[Entry]) -> Vec<Group> {
        let mut has_task = false;
        let mut groups = Vec::new();
        for entry in entries {
            if let Body::Attached(attachment) = &entry.body {
                groups.push(Group::Attached(parts::attachment(attachment)));
                continue;
            }
            for block in entry.blocks() {
                groups.push(Group::Message(match block {
                    Block::Heard(voice, text) if !has_task && self.can_be_task(*voice) => {
                        has_task = true;
                        self.task(text)
                    }
                    Block::Heard(voice, text) => parts::message(*voice, text),
                    _ => Vec::new(),
                }));
            }
        }
        if !has_task {
            let gap = || Part::unknown(PartKind::Task, "No log holds the task.");
            groups.insert(0, Group::Message(vec![self.prompt().unwrap_or_else(gap)]));
        }
        groups
    }

    fn can_be_task(&self, voice: Voice) -> bool {
        matches!(voice, Voice::Direct | Voice::Peer) || (voice == Voice::Expansion && self.prompt().is_none())
    }

    fn task(&self, message: &Text) -> Vec<Part> {
        let mut parts = parts::task(message);
        let asked = self.site.and_then(|site| site.call.argument("prompt"));
        for task in parts.iter_mut().filter(|part| part.kind == PartKind::Task) {
            if asked.zip(task.text.as_deref()).is_some_and(|(asked, sent)| asked.trim() != sent.trim()) {
                task.label = Some("changed on the way, as by a hook".into());
            }
        }
        parts
    }

    /// A fork's first request: the parent's window as it stood, then the fork's own opening.
    fn inherited(&self, own: &[Entry]) -> Vec<Group> {
        let mut groups = Vec::new();
        let Some((parent, site)) = self.parent.zip(self.site) else {
            let gap =
                Part::unknown(PartKind::History, "A fork's history is only in its parent's log, which was not found.");
            return [Group::Message(vec![gap])].into_iter().chain(self.opening(own)).collect();
        };
        for entry in self.window.iter().map(|&index| &parent.thread.entries[index]) {
            let history = entry.blocks().iter().filter_map(|block| self.history(parent.thread, entry, block)).collect();
            groups.push(match &entry.body {
                Body::Attached(attachment) if attachment.block.is_none() => {
                    Group::Attached(parts::attachment(attachment))
                }
                _ => Group::Message(history),
            });
        }
        let results = own.iter().flat_map(Entry::blocks).filter(|block| matches!(block, Block::Result(_)));
        let history = |result| self.history(parent.thread, &parent.thread.entries[site.entry], result);
        groups.push(Group::Message(results.filter_map(history).collect()));
        groups.extend(self.opening(own).into_iter().map(|group| Group::Message(group.into_parts())));
        groups
    }

    fn history(&self, parent: &Thread, entry: &Entry, block: &Block) -> Option<Part> {
        if let Some(turn) = turns::turn(parent, block, |id| self.session.agent_type(id, parent, entry)) {
            return (!turn.text.is_empty()).then(|| Part { label: turn.name, ..Part::history(turn.role, turn.text) });
        }
        let harness = |text: &Text| Part::recorded(PartKind::Harness, text.clone()).labelled("reminder");
        match block {
            Block::Call(call) => Some(Part::history(TurnRole::Call, call.text()).labelled(&call.name)),
            Block::Result(result) => Some(harness(&result.text)),
            Block::Heard(_, text) => Some(harness(text)),
            Block::Media => Some(Part::unknown(PartKind::History, "An image or a document, which is not shown.")),
            Block::Prose(_) | Block::Thinking(_) => None,
        }
    }

    /// A lost line could have held the instruction files.
    fn is_opening_whole(&self, opening: &[Entry]) -> bool {
        let is_orphan = |entry: &Entry| self.child.is_some_and(|child| child.thread.is_orphan(entry));
        self.mechanism == Mechanism::Fork || !opening.iter().any(is_orphan)
    }

    fn unsent_instructions(&self, sent: &[Part]) -> Option<UnsentInstructions> {
        if has(sent, PartKind::Instructions) {
            return None;
        }
        let recorded = self.parent.and_then(|parent| {
            parent.thread.attachments().find_map(|(_, attachment)| match &attachment.payload {
                Payload::Instructions(files) if attachment.kind == "instructions" => Some(files),
                _ => None,
            })
        });
        let paths = match recorded {
            Some(files) => files.iter().filter(|file| file.scope != "AutoMem").map(|file| file.path.clone()).collect(),
            None if self.parent.is_some_and(|parent| SystemPrompt::of(parent.thread).is_some()) => Vec::new(),
            None => rebuilt::proved_paths(&self.project.instructions(self.setting)),
        };
        rebuilt::unsent(paths, self.role())
    }

    /// A follow-up that only the parent's call records.
    pub fn add_unlogged_follow_ups(&self, parts: &mut Vec<Part>, life: &mut Life) {
        if !self.started || self.has_own_log() && self.setting.release.surely(LOGS_BUSY_FOLLOW_UPS) {
            return;
        }
        for site in &self.follow_ups {
            let was_delivered = site
                .result
                .is_some_and(|result| result.outcome == Outcome::Worked && result.details()["success"] != false);
            let Some(message) = site.call.argument("message").or(site.call.argument("prompt")) else { continue };
            let mut logged = parts.iter().filter(|part| part.late).filter_map(|part| part.text.as_deref());
            if was_delivered && !logged.any(|sent| sent.contains(message.trim())) {
                life.tell(parts.len(), site.at);
                parts.push(Part::recorded(PartKind::FollowUp, message));
            }
        }
    }
}

enum Group {
    Message(Vec<Part>),
    Attached(Vec<Part>),
}

impl Group {
    fn into_parts(self) -> Vec<Part> {
        let (Self::Message(parts) | Self::Attached(parts)) = self;
        parts
    }
}

/// What precedes the first message on the wire, and the rest. Attachments are logged after it, but those that go into
/// the user's turn are sent before it.
fn arrange(mut groups: Vec<Group>) -> (Vec<Part>, Vec<Part>) {
    let is_reply = |group: &Group| matches!(group, Group::Message(parts) if parts.iter().any(|part| part.channel == Channel::Assistant));
    let later = groups.split_off(groups.iter().position(is_reply).unwrap_or(groups.len()));
    let (attached, messages): (Vec<_>, Vec<_>) =
        groups.into_iter().partition(|group| matches!(group, Group::Attached(_)));
    let flat = |groups: Vec<Group>| groups.into_iter().flat_map(Group::into_parts);
    let (before, system): (Vec<_>, Vec<_>) = flat(attached).partition(|part| part.channel == Channel::User);
    (before, flat(messages).chain(system).chain(flat(later)).collect())
}

fn has(parts: &[Part], kind: PartKind) -> bool {
    parts.iter().any(|part| part.kind == kind)
}
