use super::empty_replies::emptiness;
use super::pasted::is_pasted;
use super::wording::{part_name, part_title};
use super::{Case, Need, Rule};
use crate::format::{self, Duty, Format, Medium, Request};
use crate::text::{counted, first_line};
use crate::{Author, Delivery, DetailValue, Finding, Part, PartKind, Place, Reply, RuleName, Severity, Span, Status};

pub(super) const RULE: Rule = Rule {
    name: RuleName::FormatIgnored,
    severity: Severity::Warning,
    summary: "The reply lacks the fields or the shape that its instructions named.",
    explanation: "The definition, the task or a follow-up sets out the shape of the answer, as headings, labels, a list \
        of fields, a table or JSON, and the reply lacks most of it, or lacks a field from a short list that was \
        required. Or it asks for JSON, a table, a diff, sections or one of a few words, and the reply is nothing of \
        the kind. The usual cause is a second direction from another author, so every such direction is shown beside it. \
        It is info when the task waives the usual format in so many words.",
    stays_quiet: "The reply is a plain \"nothing found\", follows another of the formats that the same text offers, or \
        did not arrive whole. So does a format for a file, a commit, a message or one case only (\"if it fails\"), \
        and one with no stated subject if the child wrote a file or read something with those fields. A follow-up's answer is held only to \
        what the follow-up asks.",
    fix: "Keep one direction about output. Say in the agent's description that it has its own reply format, so that \
        the orchestrator does not write another.",
    before_run: false,
    needs: &[Need::Reply, Need::Input],
    check,
};

const MOST_DIRECTIONS: usize = 5;
/// With no more than this after it, a format is already the last thing that its text says.
const LONGEST_CLOSING_BYTES: usize = 120;

fn check(case: &Case) -> Vec<Finding> {
    let facts = case.facts;
    let is_whole = |reply: &Reply| matches!(reply.delivery, Delivery::Whole | Delivery::Unknown);
    let replies = facts.replies().enumerate().filter(|(_, reply)| facts.status == Status::Finished && is_whole(reply));
    replies.filter_map(|(number, reply)| check_reply(case, number, reply)).collect()
}

fn check_reply(case: &Case, number: usize, reply: &Reply) -> Option<Finding> {
    let facts = case.facts;
    let follow_up =
        reply.answers.filter(|&part| facts.input.get(part).is_some_and(|part| part.kind == PartKind::FollowUp));
    if follow_up.is_none() && facts.replies().take(number).any(|earlier| earlier.answers == reply.answers) {
        return None;
    }
    let binds = |index: usize, part: &Part| match follow_up {
        Some(follow_up) => index == follow_up,
        None => part.directs() && !part.late && part.kind != PartKind::Skill,
    };
    facts.input.iter().enumerate().filter(|(index, part)| binds(*index, part)).find_map(|(index, part)| {
        let asked = format::asked_by(&case.own_words[index]);
        let is_said = |span: Span| part.author == Author::You || !is_pasted(case.inspection, index, span);
        let formats: Vec<&Format> = asked.formats.iter().filter(|format| is_said(format.span)).collect();
        let media: Vec<&Request> = asked.media.iter().filter(|request| is_said(request.span)).collect();
        let lacking = lacking_fields(case, &formats, reply);
        // A reply that follows a format has done as it was told, unless it has the fields only in passing, or they were
        // named for a medium that it lacks.
        let is_for_them = |request: &&Request| formats.iter().all(|format| format.span.start == request.span.start);
        let is_open = lacking.is_some() || format::is_plain_prose(&reply.text) || media.iter().all(is_for_them);
        let shortfall = fields_shortfall(case, part, lacking.unwrap_or_default())
            .or_else(|| medium_shortfall(case, part, &media, reply).filter(|_| is_open))?;
        // The text may offer a fixed answer beside the format: "Pass: output `OK`."
        let is_fixed = |text: &str| {
            let answer = reply.text.trim().trim_end_matches('.');
            let before =
                |(at, _): (usize, &str)| text[..at].ends_with(['`', '"', '“', '\'', '*']) || text[..at].ends_with(": ");
            text.match_indices(answer).any(|found| before(found) || !answer.contains(char::is_lowercase))
        };
        (!format::is_plain_answer(&reply.text)
            && !part.text.as_deref().is_some_and(is_fixed)
            && emptiness(&reply.text).is_none())
        .then(|| finding(case, (number, reply), index, shortfall))
    })
}

/// How a reply departs from what one part asks for.
struct Shortfall {
    message: String,
    span: Span,
    pattern: &'static str,
    fields: Vec<String>,
}

type Lacking<'a> = Vec<(&'a Format, Vec<&'a str>)>;

/// What the reply lacks of each format. Nothing if it follows one of them.
fn lacking_fields<'a>(case: &Case, formats: &[&'a Format], reply: &Reply) -> Option<Lacking<'a>> {
    let lacking = |&format: &&'a Format| {
        // The format may be that of something which the child wrote with a tool.
        let is_elsewhere = || case.facts.calls().any(|(_, call)| format.lays_out(&call.input));
        Some((format, format.lacking_from(&reply.text).filter(|_| !is_elsewhere())?))
    };
    formats.iter().map(lacking).collect()
}

fn fields_shortfall(case: &Case, part: &Part, lacking: Lacking) -> Option<Shortfall> {
    let binds = |format: &Format| {
        let was_read =
            || case.facts.calls().any(|(_, call)| call.result.as_deref().is_some_and(|it| format.is_named_in(it)));
        format.duty == Duty::Required || format.duty == Duty::Presumed && !changed_files(case) && !was_read()
    };
    let binding = lacking.into_iter().filter(|(format, _)| binds(format));
    let (format, lacking) = binding.max_by_key(|(format, lacking)| format.fields.len() - lacking.len())?;
    let total = format.fields.len();
    let share = if lacking.len() == total { "has none".into() } else { format!("lacks {}", lacking.len()) };
    Some(Shortfall {
        message: format!("The reply {share} of the {} that {} names.", counted(total, "field"), part_name(part)),
        span: format.span,
        pattern: format.pattern,
        fields: lacking.into_iter().map(Into::into).collect(),
    })
}

fn medium_shortfall(case: &Case, part: &Part, media: &[&Request], reply: &Reply) -> Option<Shortfall> {
    let request = media.iter().find(|it| matches!(it.duty, Duty::Required | Duty::Presumed))?;
    let is_met = media.iter().any(|it| it.is_met_by(&reply.text));
    let found = if matches!(request.medium, Medium::Other(_) | Medium::Parts) { "is plain prose" } else { "has none" };
    // Without fields to look for, any file that the child wrote may be what the medium was for.
    (!is_met && !changed_files(case)).then(|| Shortfall {
        message: format!("{} asks for {}, and the reply {found}.", part_title(part), request.name()),
        span: request.span,
        pattern: request.pattern,
        fields: Vec::new(),
    })
}

fn changed_files(case: &Case) -> bool {
    case.calls.all.iter().any(|done| done.effects().any(|effect| effect.changes_files()))
}

fn finding(case: &Case, (number, reply): (usize, &Reply), index: usize, shortfall: Shortfall) -> Finding {
    let (facts, part) = (case.facts, &case.facts.input[index]);
    let mut finding = RULE.finding(Author::Child, shortfall.message);
    finding.pattern = Some(shortfall.pattern.into());
    finding.unverified = !part.evidence.is_proof();
    if part.kind != PartKind::Task
        && part.kind != PartKind::FollowUp
        && facts.task().is_some_and(format::waives_the_usual)
    {
        finding.severity = Severity::Note;
    }
    finding.mark(Place::Input { part: index, span: shortfall.span, focus: None }, "the format asked for");
    let mut rivals = Vec::new();
    for (other, span) in other_directions(case, index, reply) {
        finding.mark(
            Place::Input { part: other, span, focus: None },
            format!("{} also directs the output", part_name(&facts.input[other])),
        );
        rivals.push(&facts.input[other]);
    }
    finding.mark(Place::Reply { reply: number, span: first_line(&reply.text) }, "what came back");
    if !shortfall.fields.is_empty() {
        finding.value(DetailValue::MissingFields { fields: shortfall.fields });
    }
    let is_at_the_end = part.text.as_ref().is_some_and(|text| text.len() - shortfall.span.end <= LONGEST_CLOSING_BYTES);
    finding.fix = match rivals.first() {
        None if is_at_the_end => format!("Add one filled-in example to the format in {}.", part_name(part)),
        None => format!("Move the format to the end of {}, with one filled-in example.", part_name(part)),
        Some(rival) if rival.author == Author::Orchestrator && part.kind == PartKind::Definition => {
            "Say in the agent's description that it has its own reply format, so that the orchestrator does not write \
             another, and in its body that this format holds whatever the task says."
                .into()
        }
        Some(rival) => {
            format!("Make {} and {} agree about the output, or say which wins.", part_name(part), part_name(rival))
        }
    };
    finding
}

/// The orchestrator's first, since it is the last thing that the child read.
fn other_directions(case: &Case, format_part: usize, reply: &Reply) -> Vec<(usize, Span)> {
    let was_read = |index: usize, part: &Part| !part.late || reply.answers.is_some_and(|answers| index <= answers);
    let others = case
        .facts
        .input
        .iter()
        .enumerate()
        .filter(|&(index, part)| index != format_part && part.directs() && was_read(index, part));
    let directions = others.flat_map(|(index, part)| {
        format::directions(part.text.as_deref().unwrap_or_default()).into_iter().map(move |span| (index, span))
    });
    let mut directions: Vec<_> = directions
        .filter(|&(index, span)| {
            case.facts.input[index].author == Author::You || !is_pasted(case.inspection, index, span)
        })
        .collect();
    directions.sort_by_key(|(index, _)| case.facts.input[*index].author != Author::Orchestrator);
    directions.truncate(MOST_DIRECTIONS);
    directions
}
