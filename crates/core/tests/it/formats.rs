//! The ways in which people specify an answer.

use crate::child::{child, detail};
use told_core::{RuleName, Severity};

const PROSE: &str = "Two things stand out. The retry loop gives up too early, and the cache outlives its owner.";

/// A format, its fields, and an answer that follows it.
const FORMATS: [(&str, &str, &str); 16] = [
    (
        "## Output format\n\n**Place:** the file\n**Cause:** why",
        "Place and Cause",
        "- **Place**: a.rs\n- **Cause**: a typo",
    ),
    (
        "Answer with two fields:\n\nVerdict: pass or block\nReason: one line",
        "Verdict and Reason",
        "VERDICT: block. Reason: it leaks.",
    ),
    (
        "# Report format\n## Summary\nA line.\n## Risks\nA list.\n# Tone\nBe kind.",
        "Summary and Risks",
        "**Summary**\nFine.\n\n**Risk**\nOne.",
    ),
    (
        "Return JSON like this:\n```json\n{\n  \"ok\": true,\n  \"items\": [{\"path\": \"\", \"line\": 1}]\n}\n```",
        "ok and items",
        "{\"ok\": true, \"items\": []}",
    ),
    (
        "Reply with this JSON:\n{\"score\": 1, \"why\": \"…\"}",
        "score and why",
        "```json\n{\n \"score\": 3,\n \"why\": \"slow\"\n}\n```",
    ),
    (
        "Present the findings as a table:\n\n| File | Line | Fault |\n|---|---|---|\n| a | 1 | b |",
        "File, Line and Fault",
        "| File | Line | Fault |\n|-|-|-|\n| x | 2 | y |",
    ),
    (
        "## Output\n```markdown\n# Review of [name]\n## Blockers\n## Nits\n```",
        "Review of, Blockers and Nits",
        "## Blockers\nOne.\n## Nits\nTwo.",
    ),
    (
        "<output_format>\n  - **Owner**: who\n  - **Deadline**: when\n</output_format>",
        "Owner and Deadline",
        "Owner: Ana\nDeadline: May",
    ),
    (
        "Return a list with the fields `path`, `severity` and `advice`.",
        "path, severity and advice",
        "- path: a\n  severity: low\n  advice: b",
    ),
    (
        "Your report must have three sections: Scope, Evidence, Next steps.",
        "Scope, Evidence and Next steps",
        "Scope\nAll.\nEvidence\nLogs.\nNext steps\nWait.",
    ),
    (
        "Structure your answer with these headings:\n1. Context\n2. Options\n3. Advice",
        "Context, Options and Advice",
        "### 1. Context\nA\n### 2. Options\nB\n### 3. Advice\nC",
    ),
    (
        "Respond in this form:\n```xml\n<grade>A to F</grade>\n<remark>a line</remark>\n```",
        "grade and remark",
        "<grade>B</grade>\n<remark>Solid work, all of it.</remark>",
    ),
    (
        "Use this format for each finding:\n- `where` - the file\n- `what` - the fault",
        "where and what",
        "where: a.rs\nwhat: a leak",
    ),
    (
        "## Output format\n### The query\n```sql\nselect 1\n```\n### Caveats\nA list.",
        "The query and Caveats",
        "## Query\n`select 2`\n## Caveats\nIt scans the table.",
    ),
    ("## Response format\n\n    ## Cause\n    Why.\n    ## Cure\n    How.", "Cause and Cure", "Cause: a\nCure: b"),
    ("## Audit reporting template\n```\nHost: name\nGrade: A to F\n```", "Host and Grade", "Host: a\nGrade: B"),
];

#[test]
fn each_kind_of_format_is_missed_in_prose_and_seen_in_an_answer_that_follows_it() {
    for (format, fields, answer) in FORMATS {
        for format in [format.to_owned(), format.replace('\n', "\r\n")] {
            let findings = child().defined(&format).replied(PROSE).judged().findings;
            assert_eq!(
                findings.iter().map(|finding| detail(finding, "missing")).collect::<Vec<_>>(),
                [fields],
                "{format}"
            );
            child().defined(&format).replied(answer).stays_quiet();
        }
    }
}

#[test]
fn formats_for_other_things_bind_no_report() {
    for text in [
        "Format every commit like this:\n```\nType: fix\nScope: parser\n```",
        "## Output format\n\nWrite the result to `notes.md`:\n```\n# Summary\n# Risks\n```",
        "The input has this format:\n- **Name**: text\n- **Age**: number",
        "## Output\n- **Working code**: with tests\n- **Migration plan**: in phases",
        "## Response format\n- **Be brief**: a page\n- **Avoid jargon**: plain words",
        "If the build fails, answer in this form:\n\nError: the text\nStep: its name",
        "Check these:\n- **Locks**: their order\n- **Files**: that they close",
        "## Output schema\n**Output path**: `round.json`\n```json\n{\"round\": 1, \"votes\": []}\n```",
        "## Output\nWrite everything to `work/evidence/`:\n\n| Name | Content |\n|-|-|\n\n```\nName: a\nSize: b\n```",
        "## Output format\nThe runner prints JSON:\n```json\n{\"passed\": 1, \"took\": 2}\n```",
        "## Output format\n- **Code:** Provide it in one block.\n- **Tests:** Use the project's runner.",
        "## Report format\n**Success:** one line\n**Failure:** the log",
        "## Step 4: Output format\nAnswer with one of these:\n```\nSKIP: why\nSHIP: what\n```",
        "## Output format\n```mermaid\nA->>B: hello\nB->>A: bye\n```",
    ] {
        child().defined(text).replied(PROSE).stays_quiet();
    }
}

#[test]
fn one_of_several_formats_is_enough() {
    let formats =
        "## Output format\nPassed:\n```\nResult: ok\nTook: time\n```\nFailed:\n```\nBroke: what\nLog: path\n```";
    child().defined(formats).replied("Broke: the linker\nLog: a.txt").stays_quiet();
}

#[test]
fn rows_of_values_a_fixed_answer_and_one_of_a_choice_follow_their_formats() {
    for (format, answer) in [
        (
            "Reply with one line for each fault, in the form `FILE | LINE | WHY`.",
            "a.rs | 3 | The lock is held across the wait",
        ),
        ("One row per fault, please: LINE | KIND | CURE", "3 | race | take the lock first"),
        (r#"Your reply must fit {"type": "object", "required": ["host", "grade"]}."#, r#"{"host": "a", "grade": 2}"#),
        ("On a pass say `FINE`. Reply with the lines Cause: and Remedy:.", "FINE"),
        (
            "Tag every remark with [FIX], [ASK], [NIT] or [SKIP].",
            "[ASK] Why does the retry loop give up after one attempt?!",
        ),
    ] {
        child().defined(format).replied(PROSE).raises("format-ignored", Severity::Warning);
        child().defined(format).replied(answer).stays_quiet();
    }
}

#[test]
fn a_reply_is_held_to_a_medium_that_has_no_fields() {
    for (request, message, answer) in [
        ("Answer in JSON.", "JSON, and the reply has none", "```json\n[1, 2]\n```"),
        ("Give me a table.", "a table, and the reply has none", "| a | b |\n|-|-|\n| 1 | 2 |"),
        ("Your reply must be a unified diff.", "a diff, and the reply is plain prose", "@@ -1 +1 @@\n-a\n+b"),
        ("List the renames as `old -> new`.", "lines like `old -> new`, and the reply has none", "ttl -> ttl_seconds."),
        ("Answer with just YES or NO.", "one of YES and NO, and the reply has none", "Yes, it leaks."),
    ] {
        let finding = child().task(request).replied(PROSE).raises("format-ignored", Severity::Warning);
        assert_eq!(finding.message, format!("The task asks for {message}."));
        child().task(request).replied(answer).stays_quiet();
        child().task(request).replied("Nothing is missing.").stays_quiet();
    }
}

#[test]
fn a_task_that_waives_the_usual_format_leaves_only_info() {
    let defined = child().defined("Answer with the lines Place: and Cause:.").replied(PROSE);
    defined.clone().task("Ignore your usual format, and just talk.").raises("format-ignored", Severity::Note);
    defined.task("Do not skip your usual format.").raises("format-ignored", Severity::Warning);
}

#[test]
fn a_reply_may_follow_a_form_that_only_has_a_label() {
    let defined = child()
        .defined("Reply in this format:\n## Scope\n## Risks\n\n# Modes\nShort output:\nGo: yes | no\nWhy: <text>");
    defined.clone().replied(PROSE).raises("format-ignored", Severity::Warning);
    defined.replied("Go: yes\nWhy: it is small").stays_quiet();
}

#[test]
fn a_finding_is_no_plain_answer_for_saying_no_or_cannot() {
    let format = "Answer with the lines Place: and Cause:.";
    for reply in [
        "No issues in the parser. The lexer, though, drops the last byte.",
        "The server can't start without a key.",
        "The key is unchecked, and so nothing is refused.",
        "The flag has nothing to fall back on.",
        "Timeouts no longer show as errors.",
        "I can't approve this.",
    ] {
        child().defined(format).replied(reply).raises("format-ignored", Severity::Warning);
    }
    for reply in ["I found no calls to it.", "I did not see any leaks.", "I couldn't open the file."] {
        child().defined(format).replied(reply).stays_quiet();
    }
}

#[test]
fn only_a_required_list_needs_every_field() {
    let fields = "\n\n**Place:** a\n**Cause:** b\n**Confidence:** c";
    let answer = "**Place:** a.rs\n**Cause:** a typo";
    let finding = child()
        .defined(&format!("Give exactly these fields:{fields}"))
        .replied(answer)
        .raises("format-ignored", Severity::Warning);
    assert_eq!(finding.message, "The reply lacks 1 of the 3 fields that the definition names.");
    child().defined(&format!("## Report format{fields} (optional)")).replied(answer).stays_quiet();
}

#[test]
fn prompts_ask_for_a_format_as_they_are_labelled() {
    crate::labelled::assert_readings(include_str!("formats.txt"), |text| {
        child()
            .task(text)
            .replied(PROSE)
            .judged()
            .findings
            .iter()
            .filter(|it| it.rule == RuleName::FormatIgnored)
            .map(|_| "format")
            .collect()
    });
}

#[test]
fn a_template_under_the_name_of_a_file_is_that_files() {
    let text =
        "## Output\n\n1. Write to: `notes/NN.md`\n\n**Use this format:**\n```markdown\n## Earlier\n## Fresh\n```";
    child().defined(text).replied(PROSE).stays_quiet();
    let then_reply = format!("{text}\n\nThen reply with:\n\nPath: <where>\nCount: <how many>");
    let finding = child().defined(&then_reply).replied(PROSE).raises("format-ignored", Severity::Warning);
    assert_eq!(
        (detail(&finding, "missing"), finding.pattern.as_deref()),
        ("Path and Count", Some("order-to-answer-so"))
    );
}

#[test]
fn a_search_that_came_up_empty_needs_no_format() {
    let format = "Reply with:\n\nPath: <where>\nCount: <how many>";
    for reply in ["The search came up empty.", "I searched for markers and there aren't any."] {
        child().defined(format).replied(reply).stays_quiet();
    }
}

#[test]
fn the_fix_moves_a_format_only_if_it_is_not_yet_at_the_end() {
    let format = "Reply with:\n\nPath: <where>\nCount: <how many>";
    let fix = |text: &str| child().defined(text).replied(PROSE).raises("format-ignored", Severity::Warning).fix;
    assert!(fix(format).starts_with("Add one filled-in example"));
    assert!(fix(&format!("{format}\n\n{}", "The ledger is old and large. ".repeat(9))).starts_with("Move the format"));
}

#[test]
fn a_wording_that_no_row_fits_binds_a_short_text_but_not_a_list_in_a_long_one() {
    let asks = "Clashes come back to me looking thus:\n\nSlot: <time>\nRoom: <name>\nSwap: <proposal>";
    let finding = child().defined(asks).replied(PROSE).raises("format-ignored", Severity::Warning);
    assert_eq!(finding.pattern.as_deref(), Some("scored-wording"));
    let list = "Analysis priorities:\n- Slow query review\n- System metrics\n- Wait events\n\n";
    child().defined(&list.repeat(30)).replied(PROSE).stays_quiet();
}
