//! A delegation as it is written: its whole inspection, and the columns and words that find it.

use crate::Result;
use crate::database::{column, execute};
use crate::index::Judge;
use crate::search::{definition_text, own_texts, spaced};
use crate::texts::{Hash, Packer, Record, Storable, hash};
use crate::verdict::Verdict;
use rusqlite::{Connection, params};
use std::collections::{BTreeMap, BTreeSet};
use told_core::{Delegation, Inspection, Row, RuleName, RunInfo, Severity, Step, Text, Timestamp};

/// A severity is stored as its place here, and so is a verdict.
pub const SEVERITIES: [Severity; 3] = [Severity::Note, Severity::Warning, Severity::Error];
pub const VERDICTS: [Verdict; 3] = [Verdict::Approved, Verdict::Rejected, Verdict::Unclassified];

impl Storable for Inspection {
    fn texts(&mut self) -> impl Iterator<Item = &mut Text> {
        let facts = &mut self.facts;
        let parts = facts.input.iter_mut().flat_map(|part| part.text.iter_mut().chain(&mut part.later_text));
        let replies = facts.earlier_replies.iter_mut().chain(&mut facts.report);
        let prose = facts.steps.iter_mut().filter_map(|step| match step {
            Step::Said { text } | Step::Thought { text } => Some(text),
            _ => None,
        });
        parts
            .chain(replies.flat_map(|reply| std::iter::once(&mut reply.text).chain(&mut reply.received)))
            .chain(prose)
            .chain(&mut facts.asked)
            .chain(&mut facts.tools.schemas)
    }
}

pub struct Entry {
    pub row: Row,
    row_json: String,
    pub completeness: u8,
    agent_id: Option<String>,
    at: Option<i64>,
    definition: Option<(Hash, Text)>,
    has_returned: bool,
    verdict: Option<Verdict>,
    tools: String,
    slots: String,
    /// None when they are known to be indexed already.
    pub words: Option<String>,
    record: Record,
}

/// Words that wait for the end of the transaction, because FTS5 is quick only with many rows at once, in order.
#[derive(Default)]
pub struct PendingWords {
    delegations: BTreeMap<i64, String>,
    definitions: BTreeMap<i64, String>,
}

impl Entry {
    /// `inspection` numbers its turns by slot.
    pub fn new(inspection: Inspection, run: &RunInfo, judge: &Judge, packer: &mut Packer) -> Result<Self> {
        let facts = &inspection.facts;
        let row = Row::of(&inspection, run);
        let tools = (inspection.references.iter().map(|reference| &reference.tool))
            .chain(inspection.findings.iter().filter_map(|finding| finding.tool.as_ref()))
            .chain(facts.calls().map(|(_, call)| &call.tool));
        Ok(Self {
            row_json: serde_json::to_string(&row)?,
            row,
            completeness: completeness(facts),
            agent_id: facts.agent_id.clone(),
            at: time_of(facts, run).map(Timestamp::as_millisecond),
            definition: definition_text(facts).map(|text| (hash(text.as_bytes()), text)),
            has_returned: facts.report.is_some(),
            verdict: judge.verdict(facts),
            tools: lines(tools),
            slots: serde_json::to_string(facts.window.as_deref().unwrap_or_default())?,
            words: Some(own_texts(facts).map(|(_, text)| spaced(text)).collect::<Vec<_>>().join("\n")),
            record: packer.pack(inspection)?,
        })
    }

    /// Writes it over itself, when only its findings or texts that are not searched have changed.
    pub fn write_again(self, connection: &Connection, words: &mut PendingWords) -> Result<()> {
        let sql = "SELECT key, position, reader_version FROM delegations WHERE id = ?";
        let (key, position, version) =
            connection.prepare_cached(sql)?.query_row([&self.row.id], |row| row.try_into())?;
        Self { words: None, ..self }.write(connection, Some(key), position, version, words)
    }

    /// Writes it, over the row `key` if it has one.
    pub fn write(
        self,
        connection: &Connection,
        key: Option<i64>,
        position: usize,
        reader_version: u32,
        words: &mut PendingWords,
    ) -> Result<()> {
        let row = &self.row;
        let definition = self.definition.map(|(hash, text)| words.definition(connection, hash, &text)).transpose()?;
        let missing = row.findings.iter().filter(|finding| finding.rule == RuleName::MissingTool);
        let worst = row.findings.iter().map(|finding| finding.severity).max();
        let values = params![
            key,
            row.id,
            row.run,
            position,
            row.parent,
            self.agent_id,
            self.at,
            row.project,
            row.harness,
            row.agent_type,
            row.model,
            definition,
            row.classes.map(|classes| classes.inherited_fraction),
            self.has_returned.then_some(row.returned_tokens),
            VERDICTS.iter().position(|&verdict| Some(verdict) == self.verdict),
            SEVERITIES.iter().position(|&severity| Some(severity) == worst),
            lines(row.findings.iter().map(|finding| finding.rule.as_str())),
            self.tools,
            lines(missing.filter_map(|finding| finding.tool.as_ref())),
            self.completeness,
            reader_version,
            self.slots,
        ];
        let sql = "INSERT OR REPLACE INTO delegations VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
        execute(connection, sql, values)?;
        let key = key.unwrap_or_else(|| connection.last_insert_rowid());
        let values = (key, self.row_json, self.record.texts, self.record.compressed);
        execute(connection, "INSERT OR REPLACE INTO inspections VALUES (?, ?, ?, ?)", values)?;
        words.delegations.extend(self.words.map(|text| (key, text)));
        Ok(())
    }
}

impl PendingWords {
    fn definition(&mut self, connection: &Connection, hash: Hash, text: &str) -> Result<i64> {
        if let Some(key) = column(connection, "SELECT key FROM definitions WHERE hash = ?", [hash])?.pop() {
            return Ok(key);
        }
        execute(connection, "INSERT INTO definitions (hash) VALUES (?)", [hash])?;
        let key = connection.last_insert_rowid();
        self.definitions.insert(key, spaced(text).into_owned());
        Ok(key)
    }

    pub fn write(&mut self, connection: &Connection) -> Result<()> {
        for (table, texts) in [("definition_words", &mut self.definitions), ("delegation_words", &mut self.delegations)]
        {
            // Looking a row up would flush the words written so far, so all look-ups come first.
            for key in texts.keys() {
                execute(connection, &format!("DELETE FROM {table} WHERE rowid = ?"), [key])?;
            }
            for row in std::mem::take(texts) {
                execute(connection, &format!("INSERT INTO {table} (rowid, text) VALUES (?, ?)"), row)?;
            }
        }
        Ok(())
    }
}

pub fn severity(stored: Option<usize>) -> Option<Severity> {
    SEVERITIES.get(stored?).copied()
}

/// `Delegation::completeness` as a number that sorts the same way.
pub fn completeness(facts: &Delegation) -> u8 {
    let (has_child, has_window) = facts.completeness();
    2 * u8::from(has_child) + u8::from(has_window)
}

pub fn time_of(facts: &Delegation, run: &RunInfo) -> Option<Timestamp> {
    facts.spawned_at.or(facts.ended_at).or(run.started_at)
}

/// The distinct names, each between two line ends.
fn lines<'a>(names: impl Iterator<Item = &'a (impl AsRef<str> + ?Sized + 'a)>) -> String {
    names.map(AsRef::as_ref).collect::<BTreeSet<_>>().into_iter().flat_map(|name| ["\n", name, "\n"]).collect()
}

pub fn names_in(lines: &str) -> impl Iterator<Item = &str> {
    lines.split('\n').filter(|name| !name.is_empty())
}
