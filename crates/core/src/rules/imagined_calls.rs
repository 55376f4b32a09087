use super::{Case, Need, Rule};
use crate::mentions::Lexicon;
use crate::prose::{self, BlockKind};
use crate::tools::allowlist;
use crate::{Author, DetailValue, Finding, Place, RuleName, Severity, Span, Status};
use std::cell::LazyCell;

pub(super) const RULE: Rule = Rule {
    name: RuleName::ImaginedCalls,
    severity: Severity::Error,
    summary: "The child wrote tool calls as text, and made none.",
    explanation: "A model that is told to use tools and has none often writes the calls out, invents their results, and \
        reports on files that it never opened. Nothing in such a reply was observed.",
    stays_quiet: "The child made a real call, its own log is missing, or the text is an example or was in its input.",
    fix: "Discard the reply. Check that the definition's tool list loads, then run the child again.",
    before_run: false,
    needs: &[Need::ChildLog, Need::Reply],
    check,
};

/// How the major model families write a call when it comes out as text.
const CALL_MARKUP: [&str; 9] = [
    "<function_calls>",
    "<invoke name=",
    "<tool_call>",
    "<tool_use>",
    "<tool_code>",
    "<function=",
    "<function_call>",
    "[TOOL_CALLS]",
    "<use_mcp_tool>",
];

fn check(case: &Case) -> Vec<Finding> {
    let facts = case.facts;
    if facts.status != Status::Finished || facts.child_log.is_none() || facts.calls().next().is_some() {
        return Vec::new();
    }
    let lexicon = Lexicon::new(&facts.tools);
    let was_given = |line: &str| {
        facts.input.iter().any(|part| part.directs() && part.text.as_ref().is_some_and(|text| text.contains(line)))
    };
    let written = |text: &str| written_calls(text, &lexicon).into_iter().take(8).find(|span| !was_given(span.of(text)));
    let found =
        facts.replies().enumerate().find_map(|(reply, it)| Some(Place::Reply { reply, span: written(&it.text)? }));
    let Some(place) = found else { return Vec::new() };
    let mut finding =
        RULE.finding(Author::Child, "The child wrote tool calls as text and made none, so their results are invented.");
    finding.mark(place, "this is text, not a call");
    if allowlist(&facts.tools).is_some_and(|allowed| allowed.is_empty()) {
        finding.value(DetailValue::AllowedTools { tools: Vec::new(), is_exact: true });
        finding.fix =
            "Discard the reply. Correct the definition's tool list so that the child has tools, then run it again."
                .into();
    } else if !facts.tools.names.is_empty() {
        finding.fix = "Discard the reply, and run the child again. If it recurs, use a stronger model, and take any \
            written-out calls out of its instructions."
            .into();
    }
    vec![finding]
}

/// Lines that are a call. A fence that names a language holds an example.
fn written_calls(text: &str, lexicon: &Lexicon) -> Vec<Span> {
    let blocks = LazyCell::new(|| prose::blocks(text));
    let is_example = |line: Span| {
        let block = blocks.get(blocks.partition_point(|block| block.span.end <= line.start));
        block.is_some_and(|block| {
            block.span.start < line.end
                && matches!(block.kind, BlockKind::Code { language, .. } if language != "tool_code")
        })
    };
    let is_tool = |name: &str| lexicon.names().any(|known| known.eq_ignore_ascii_case(name));
    let is_call = |line: &str| {
        let called = line.trim_start_matches(['⏺', '●', ' ']).split_once('(').filter(|_| line.ends_with(')'));
        let labelled = ["[Tool: ", "[Calling ", "[Tool call: "].iter().any(|label| line.starts_with(label));
        CALL_MARKUP.iter().any(|markup| line.starts_with(markup))
            || labelled
            || line == "```tool_code"
            || called.is_some_and(|(name, arguments)| is_tool(name) && arguments.contains(['"', '/', '=']))
    };
    let lines = text.lines().map(str::trim).filter(|line| is_call(line));
    lines.map(|line| Span::within(text, line)).filter(|&line| !is_example(line)).collect()
}
