//! A report as one HTML file: the page that draws it, with the data inside.

use crate::{Report, Summary};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};
use told_core::rules::{RuleInfo, catalogue};
use told_core::{InspectedRun, Note, Problem, RunOverview, Writeup, exported};

/// A shorter text costs less than a reference to it.
const SHORTEST_SHARED: usize = 24;

exported! {
    /// Everything that the page draws, computed here so that it only draws.
    pub struct PageData {
        pub summary: Summary,
        pub writeup: Writeup,
        pub notes: Vec<Note>,
        pub problems: Vec<Problem>,
        pub runs: Vec<InspectedRun>,
        /// One for each run.
        pub overviews: Vec<RunOverview>,
        pub rules: Vec<RuleInfo>,
    }
}

/// `page` is the bundled page, with a comment where the title goes and one where the data does.
pub fn html(report: &Report, page: &str) -> String {
    let data = PageData {
        summary: Summary::of(report),
        writeup: report.writeup.clone(),
        notes: report.notes.clone(),
        problems: report.problems.clone(),
        overviews: report.runs.iter().map(|run| RunOverview::of(&run.info, &run.delegations)).collect(),
        runs: report.runs.clone(),
        rules: catalogue(),
    };
    let (title, headline) = (escaped(&data.summary.title), escaped(&data.summary.headline));
    let embedded = shared(json!(data)).to_string().replace('<', r"\u003c");
    let (head, rest) = page.split_once("<!--title-->").unwrap_or((page, ""));
    let (middle, tail) = rest.split_once("<!--data-->").unwrap_or((rest, ""));
    format!(
        "{head}<title>{title}</title>{middle}\
         <noscript><h1>{title}</h1><p>{headline}</p><p>Open this file in a browser with JavaScript to read it.</p></noscript>\n\
         <script type=\"application/json\" id=\"report\">{embedded}</script>{tail}"
    )
}

/// Text for the inside of an HTML element.
pub(crate) fn escaped(text: &str) -> String {
    told_core::text::visible(text).replace('&', "&amp;").replace('<', "&lt;")
}

/// Stores each long text once, since every child of a run is sent much the same. `{"$": 3}` stands for `texts[3]`.
fn shared(mut data: Value) -> Value {
    fn walk(value: &mut Value, texts: &mut FxHashMap<String, usize>) {
        match value {
            Value::String(text) if text.len() >= SHORTEST_SHARED => {
                let next = texts.len();
                *value = json!({ "$": *texts.entry(std::mem::take(text)).or_insert(next) });
            }
            Value::Array(items) => items.iter_mut().for_each(|item| walk(item, texts)),
            Value::Object(fields) => fields.values_mut().for_each(|field| walk(field, texts)),
            _ => {}
        }
    }
    let mut texts = FxHashMap::default();
    walk(&mut data, &mut texts);
    let mut texts: Vec<_> = texts.into_iter().collect();
    texts.sort_unstable_by_key(|(_, index)| *index);
    Value::from_iter([("texts", texts.into_iter().map(|(text, _)| text).collect()), ("data", data)])
}
