//! The acts that a text requires of its reader without naming a tool: to write a file, run a command, and so on.

use super::claims::check_named;
use super::lead_ins::{self, LeadIn};
use super::orders::LONGEST_PLAIN_TASK;
use super::sentences::{Clause, Clauses, Sentence, each_sentence, is_address, is_file, is_path};
use super::vocabulary::{CLASSES, is_command, is_program};
use crate::prose::clauses::may_be_a_verb;
use crate::prose::words::{DETERMINERS, NEGATORS, VERBS, Words};
use crate::prose::{Decision, Matched, Row, Table, Token};
use crate::{Ability, Span};

pub(crate) struct Act {
    pub sentence: Span,
    pub words: Span,
    pub pattern: &'static str,
    pub needs: Ability,
    pub clarity: Clarity,
    /// It opens an item of a list, or follows a label, as the steps of a plan do.
    pub is_listed: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Clarity {
    Plain,
    /// It names no file or command, as with "fix the bug". In a definition, such words only describe a trade.
    General,
    /// The words only suggest it, which counts once the child says that it could not.
    Suggested,
}

#[derive(Clone, Copy)]
struct Requirement {
    needs: Ability,
    clarity: Clarity,
}

const fn needs(needs: Ability) -> Requirement {
    Requirement { needs, clarity: Clarity::Plain }
}

const fn implies(needs: Ability) -> Requirement {
    Requirement { needs, clarity: Clarity::General }
}

const fn suggests(needs: Ability) -> Requirement {
    Requirement { needs, clarity: Clarity::Suggested }
}

type Pattern = Row<Clauses<Requirement>>;

const RUNS_A_CHECK: &str = "^ run|execute|re-run|rerun|kick_off|start_by_running|begin_by_running|finish_by_running|end_by_running !types|through|into|down|over \
    [NOUN]* CHECK|benchmarks|benchmark|migrations|migration|script|formatter|profiler|app|server|binary|command|commands";

/// Asked about a clause from its verb on.
static TABLE: Table<Clauses<Requirement>> = Table::new(
    CLASSES,
    &[
        Pattern::veto("not-required")
            .when(is_not_required)
            .examples(&["If you can, run `make`.", "Run the tests if possible.", "Do not build it, deploy it or run the tests."]),
        Pattern::veto("in-the-mind")
            .shape("in_your_head|mentally|on_paper|by_eye|by_reading|your_reply|your_response|your_answer|in_your_report|in_your_summary|in_your_review|to_your_report|to_your_findings|from_your_list|from_your_report|your_message|to_each_finding|for_each_finding|FILE_first|FILE_last|as_a_diff|as_a_patch|inline")
            .examples(&["Run the tests in your head."]),
        Pattern::veto("good-practice")
            .shape("regularly|periodically|routinely|on_every_commit|on_each_commit|before_every_release|before_each_release")
            .examples(&["Run `npm audit` regularly to stay safe.", "Run tests on every commit."]),
        Pattern::veto("what-a-file-does")
            .when(|clause, _| matches!(clause.before, [file, dash] if is_file(file) && dash.is("—") && clause.sentence.opens_item) && is_script(&clause.before[0]))
            .examples(&["- `lib/index.sh` - Generate README.md"]),
        Pattern::veto("route")
            .shape("^ delete|get|post|put|patch PATH")
            .when(|clause, _| clause.tokens[1].text.starts_with('/') && clause.tokens[0].text.bytes().all(|it| it.is_ascii_uppercase()) && !is_file(&clause.tokens[1]))
            .examples(&["DELETE /users/:id in routes.js."]),
        Pattern::veto("further-reading")
            .shape("^ see ADDRESS for background|reference|more|details|context")
            .examples(&["See https://example.org/docs for background."]),
        Pattern::veto("taken-from-a-file")
            .shape("^ extract ..12 from|in|of FILE|PATH")
            .when(|clause, _| clause.tokens.iter().any(|it| it.is("json table list")) || !clause.tokens.iter().any(|it| it.is("into to")))
            .examples(&["Extract every route from src/routes.js."]),
        Pattern::pattern("save-to-file", needs(Ability::WriteFiles))
            .shape("^ write|save|store|put|dump|export|output|append|record|persist|log|document|add|insert|place|leave|emit|drop|jot|note|capture|collect|compile|summarise|summarize|deliver|generate|saving|writing|finish_by_saving|finish_by_writing|end_by_saving|end_by_writing [what_you] ..10!that|which|how|what|why|from|about|of_DET_NOUN_in|for to|into|at|under [DET] [new] [file] [at|called|named] FILE")
            .when(is_not_about_the_reply)
            .examples(&["Save the finished plan to docs/plan.md."]),
        Pattern::pattern("save-in-file", needs(Ability::WriteFiles))
            .shape("^ [finish_by|end_by] save|saving|store|put|record|persist|place|drop|leave|jot|keep_your|write_it|write_them|write_it_up|document_it|write_your_NOUN [what_you] ..6!that|which|how|what|why|from|about|of|for in|as [DET] [new] [file] [called|named] FILE")
            .examples(&["Put your notes in NOTES.md."]),
        Pattern::pattern("save-to-disk", needs(Ability::WriteFiles))
            .shape("^ write|save|store|dump|export|persist|put|drop|leave|record ..8!that|which|how|what|why to|in|into|on disk|a_file|a_NOUN_file|a_new_NOUN_file")
            .examples(&["Write the results to a file."]),
        Pattern::pattern("change-file", needs(Ability::WriteFiles))
            .shape("^ create|write|generate|produce|edit|update|modify|rewrite|overwrite|patch|delete|remove|rename [DET] [new] [file] [at|called|named|,] FILE !text|content|contents|wording")
            .examples(&["Create `docs/adr/7.md`.", "Update CHANGELOG.md."]),
        Pattern::pattern("belongs-in-file", needs(Ability::WriteFiles))
            .shape("^ your|the [NOUN] findings|report|results|output|notes|plan|review|summary|write-up|deliverable|answer [must|should|needs_to|need_to|has_to|have_to] go|goes|belong|belongs|end_up|be|be_saved|be_written|be_stored|land in|into|to|at|as|under FILE|disk")
            .examples(&["Your findings go in audit.md."]),
        Pattern::pattern("file-is-the-result", needs(Ability::WriteFiles))
            .shape("^ your deliverable|output is|must_be|should_be a [new] [NOUN] file at|called|named FILE")
            .examples(&["Your deliverable is a file named REVIEW.md."]),
        Pattern::pattern("file-is-wanted", needs(Ability::WriteFiles))
            .shape("^ i|we|i'd need|want|expect|like a_file_called|a_file_named|a_file_at|DET_NOUN_saved_as|DET_NOUN_saved_to|DET_NOUN_saved_in|DET_NOUN_written_to|it_saved_as|it_saved_to|it_written_to FILE")
            .examples(&["I need the summary saved as docs/a.md."]),
        Pattern::pattern("labelled-deliverable", needs(Ability::WriteFiles))
            .shape("^ FILE $")
            .when(is_the_deliverable)
            .examples(&["Deliverable: docs/a.md"]),
        Pattern::pattern("must-be-written", needs(Ability::WriteFiles))
            .shape("must ..6 written|saved|stored to|in|into|at|as FILE")
            .examples(&["Each task must end with the notes saved to notes.md."]),
        Pattern::pattern("change-in-place", needs(Ability::WriteFiles))
            .shape("^ EDIT|apply|make|rename ..6!that|which in_place|in-place|on_disk|directly_in|directly_to")
            .examples(&["Fix the typos in place."]),
        Pattern::pattern("change-in-file", implies(Ability::WriteFiles))
            .shape("^ [in_FILE] fix|change|update|replace|rename|remove|delete|add|implement|refactor|bump|correct|insert|edit|modify|raise|set|swap|move|lower|increase|extract|patch|rewrite|strip|turn_off|turn_on|enable|disable|comment_out|make_the_edit|make_the_change ..12!that|which|how|what|why in|inside|into|to|from|of|throughout|across FILE|PATH|the_codebase|the_repo|the_readme|the_changelog|the_gemspec")
            .when(is_not_about_the_reply)
            .examples(&["Fix the rounding in billing/proration.py."]),
        Pattern::pattern("make-the-change", implies(Ability::WriteFiles))
            .shape("^ apply_DET_fix|apply_DET_fixes|apply_DET_changes|apply_DET_patch|apply_the_rename|implement_NOUN|scaffold_DET|upgrade_NOUN_to|replace_NOUN_with|make_DET_changes|make_DET_edits|make_DET_change|implement_DET|fix_them|fix_it|fix_each|fix_every|fix_any|fix_all|fix_whatever|fix_the|edit_DET_file|edit_DET_files|refactor_DET|rename_DET|rename_CODE|rename_WORD_to|replace_every|replace_all|replace_each|update_every|update_all|delete_every|remove_every|remove_all|REMOVE_the_unused|REMOVE_unused|REMOVE_the_dead")
            .examples(&["Find the bug and fix it."]),
        Pattern::pattern("change-the-code", implies(Ability::WriteFiles))
            .shape("^ split|convert|migrate|port|refactor|reformat|fix|move|patch_it|patch_them|patch_DET|bump_DET|get_rid_of|delete_it|delete_them [DET] [NOUN]*")
            .when(acts_on_code)
            .examples(&["Split src/a.py into two modules.", "Bump the version."]),
        Pattern::pattern("add-code", implies(Ability::WriteFiles))
            .shape("^ add|write|create|delete|remove|update [DET] [NOUN] [NOUN] test|tests|docstring|docstrings|annotations|hints|endpoint|migration|import|imports|component|readme|changelog !NOUN")
            .when(is_for_the_project)
            .examples(&["Add a unit test for the empty cart."]),
        Pattern::pattern("run-command", needs(Ability::RunCommands))
            .shape("^ run|execute|re-run|rerun|invoke|launch|use|time|kick_off|fire_off|start_with|start_by_running|begin_by_running|finish_by_running|finish_with|try|do [the|a] [command|script] [:] COMMAND|PROGRAM|make_test|make_check|make_build|go_test|go_build|go_vet")
            .when(is_not_advice_on_style)
            .examples(&["Run git diff to see the changes.", "Use `git log -S` to find it."]),
        Pattern::pattern("bisect", needs(Ability::RunCommands))
            .shape("^ use|do|perform [a] git bisect")
            .examples(&["Perform a git bisect between the tags."]),
        Pattern::pattern("run-line", needs(Ability::RunCommands))
            .shape("^ run|execute|re-run|rerun|kick_off|start_by_running|begin_by_running|finish_by_running LINE")
            .examples(&["Run `lein uberjar`."]),
        Pattern::pattern("look-at-output", implies(Ability::RunCommands))
            .shape("^ check|look_at|inspect|consult|read|review [the_output_of] COMMAND !NOUN|in")
            .when(|clause, matched| clause.tokens[matched.whole.end - 1].text.starts_with("git ") || matched.whole.len() > 3)
            .examples(&["Check `git log` for who changed it.", "Look at the output of `npm ls`."]),
        Pattern::pattern("wants-the-output", needs(Ability::RunCommands))
            .shape("^ paste|include|attach|capture|show|show_me|give_me|report|send_me the [full|exact|real|actual] output of|from COMMAND")
            .examples(&["Paste the output of `pytest -q`."]),
        Pattern::pattern("wants-the-outcome", implies(Ability::RunCommands))
            .shape("^ see|check|confirm|verify|make_sure|ensure|tell_me [that|whether|what] COMMAND [still] passes|succeeds|prints")
            .examples(&["See whether `npm test` passes."]),
        Pattern::pattern("must-be-run", needs(Ability::RunCommands))
            .shape("^ the_CHECK_must_be_run|the_CHECK_need_to_be_run|the_CHECK_have_to_be_run|give_the_CHECK_a_run")
            .examples(&["The tests need to be run afterwards."]),
        Pattern::pattern("never-without-running", needs(Ability::RunCommands))
            .shape("^ NEVER report|finish|return|stop|reply ..4 without_running|until_you_have_run|until_you've_run ..3 CHECK|COMMAND")
            .examples(&["Never report back without running the tests."]),
        Pattern::pattern("start-with-command", needs(Ability::RunCommands))
            .shape("^ begin|start each|every|your|the task|investigation|review|session|work|job|audit with|by_running COMMAND")
            .examples(&["Begin every investigation with `git log`."]),
        Pattern::pattern("measure-with-program", needs(Ability::RunCommands))
            .shape("^ profile|benchmark|time|measure ..8!that|which|NOT with|using|under COMMAND|cprofile|perf|hyperfine|py-spy|pprof|valgrind")
            .examples(&["Profile the import with cProfile."]),
        Pattern::pattern("run-script", needs(Ability::RunCommands))
            .shape("^ run|execute|re-run|rerun [the] [script] FILE")
            .examples(&["Run scripts/seed.py."]),
        Pattern::pattern("run-it", implies(Ability::RunCommands))
            .shape("^ run|execute it|them|the_thing|the_program|the_code|the_tool|the_cli !through|by|past|in_your")
            .examples(&["Make the script executable and run it."]),
        Pattern::pattern("run-check", needs(Ability::RunCommands))
            .shape(RUNS_A_CHECK)
            .when(is_a_usual_check)
            .examples(&["Run the full test suite."]),
        Pattern::pattern("run-named-check", implies(Ability::RunCommands)).shape(RUNS_A_CHECK).examples(&["Run the billing tests."]),
        Pattern::pattern("by-running", needs(Ability::RunCommands))
            .shape("^ VERB ..10!that|which|how|what|why|NOT by_running|by_executing|with|using|via|from COMMAND|LINE|PROGRAM")
            .when(is_a_means)
            .examples(&["Confirm it by running `cargo test`."]),
        Pattern::pattern("check-by-running", needs(Ability::RunCommands))
            .shape("^ make_sure|ensure|verify|confirm|check|prove|reproduce|measure ..10!NOT by_running|by_executing|by_MANNER_running|by_starting|by_launching|with_a_test_run")
            .examples(&["Make sure that the tests pass by running them."]),
        Pattern::pattern("commit-or-push", needs(Ability::RunCommands))
            .shape("^ commit|push|rebase it|them|everything|DET_WORK|DET_NOUN_WORK|and_push|to_origin|to_the_remote|onto|with_the_message|with_a|as|FILE|when_done|when_you !to_memory|further|hard")
            .examples(&["Commit it and push the branch."]),
        Pattern::pattern("bare-command", implies(Ability::RunCommands))
            .shape("^ commit|push|rebuild|recompile|redeploy $")
            .when(|clause, _| !clause.before.is_empty())
            .examples(&["Add the flag and commit."]),
        Pattern::veto("step-in-the-code")
            .shape("^ restart|launch|kick_off|start|boot|spin_up|build|stash|install ..6!,|and in_FILE|on_each|on_every|when_the|whenever|it_in|it_into")
            .examples(&["Restart the timer on each keypress.", "Write the parser and build it into the library."]),
        Pattern::pattern("operate", implies(Ability::RunCommands))
            .shape("^ stash_DET|check_out_a_new_branch|create_a_new_branch|switch_to_the_NOUN_branch|cherry-pick|merge_the_branch|tag_the_release|train_the_model|kick_off_DET|launch_the|launch_it|start_the_NOUN_container|start_the_container|start_the_NOUN_server|chmod|measure_how_long|regenerate_the_lockfile|benchmark_DET|bisect_DET|install_the_requirements|install_the_packages|reproduce_it_locally|install_the_dependencies|install_dependencies|install_the_package|install_CODE|build_the_project|build_the_app|build_the_image|build_it|compile_the_project|compile_it|start_the_server|start_the_service|time_the|start_the_dev_server|start_the_app|restart_DET|spin_up|boot_the|bring_up_the|deploy_it|deploy_to|deploy_the|open_a_pr|open_a_pull_request|create_a_branch|check_out_the_branch|apply_the_migration|apply_the_migrations")
            .examples(&["Start the dev server."]),
        Pattern::pattern("search-web", needs(Ability::ReachWeb))
            .shape("^ search|browse|check|look|open|research|find|consult|verify|fetch|get|read|do|perform|run|use|go|pull|see|confirm ..10!that|which|how|whether|where|NOT|for_DET the_web|the_internet|online|web_search|web_searches|web_research|a_web_search|stack_overflow !NOUN")
            .examples(&["Search the web for the newest release.", "Look it up online."]),
        Pattern::pattern("read-online", needs(Ability::ReachWeb))
            .shape("^ google|look_up_DET_online|check_DET_online|read_DET_online|consult_DET_online|search_online|search_the_web|search_the_internet DET|for|docs|documentation|whether|it|and")
            .examples(&["Check the online docs."]),
        Pattern::pattern("look-on-site", needs(Ability::ReachWeb))
            .shape("^ search|look|check|find|see|get ..12!that|which|NOT on npmjs.com|npm|pypi|pypi.org|crates.io|rubygems|their_website|their_site|the_vendor's_NOUN|the_vendor's_NOUN_page|the_official_website|google|stack_overflow|mdn|docs.rs|docker_hub|maven_central !NOUN")
            .examples(&["See what the latest version is on PyPI."]),
        Pattern::pattern("look-at-a-host", needs(Ability::ReachWeb))
            .shape("^ search|look|check|find|see|get|read|consult|pull|fetch|visit|browse|download ..12!that|which|whether|NOT|FILE|to|for_DET|references|uses on|at|from HOST")
            .when(is_not_about_the_reply)
            .examples(&["Look up the current version on nodejs.org."]),
        Pattern::pattern("look-at-anothers-site", implies(Ability::ReachWeb))
            .shape("^ search|look|check|find|see|get|read|consult|pull|fetch|visit|browse|download ..10!that|which|whether|NOT|FILE|our the_OWNER|their [NOUN] website|site|homepage|status_page|pricing_page|releases_page|github_page [says] !NOUN|in")
            .examples(&["Check the IETF website for errata.", "Check the vendor's status page."]),
        Pattern::pattern("search-a-site", needs(Ability::ReachWeb))
            .shape("^ search github|google|pypi|npm|reddit [issues] for")
            .examples(&["Search GitHub issues for this message."]),
        Pattern::pattern("look-up-online", needs(Ability::ReachWeb))
            .shape("^ look_up|fetch|download ..10!that|which|NOT in_the_online|from_the_online|from_DET_NOUN_site|from_DET_NOUN_website|from_their_site|from_their_website|from_github|on_github")
            .examples(&["Download the archive from GitHub."]),
        Pattern::pattern("newest-upstream", needs(Ability::ReachWeb))
            .shape("^ check|find|get|fetch|look_up|see the latest|newest|current ..4!, on_github|upstream")
            .examples(&["Check the latest release on GitHub."]),
        Pattern::pattern("go-to-site", needs(Ability::ReachWeb))
            .shape("^ go_to|visit|browse [DET] [NOUN] [NOUN] website|websites|homepage !NOUN")
            .examples(&["Go to the project's website."]),
        Pattern::pattern("read-what-is-linked", needs(Ability::ReachWeb))
            .shape("^ read|fetch|open|summarise|summarize|review ..5 $")
            .when(precedes_an_address)
            .examples(&["Read the linked issue: https://example.org/3"]),
        Pattern::pattern("fetch-address", needs(Ability::ReachWeb))
            .shape("^ fetch|download|open|visit|read|browse|scrape|retrieve|get|pull|check|consult|look|go|load|summarise|summarize|grab|have_a_look|take_a_look|send|make|call|hit|curl|query|post|request|crawl|follow|see|review|study|skim|compare ..8!that|which|whether|FILE|uses|references|to_DET|for ADDRESS")
            .examples(&["Read the guide at https://example.org/guide."]),
        Pattern::veto("for-the-reply")
            .shape("^ ask the PERSON to run|install|restart|check|try|re-run|rerun|open|set|add|create")
            .examples(&["Ask the user to run the installer."]),
        Pattern::veto("what-the-code-asks")
            .shape("^ ask|prompt")
            .when(|clause, _| matches!(clause.lead_up(), [link, file, ..] if link.is("in") && is_file(file)))
            .examples(&["In ui/menu.py, ask the user before a slot is overwritten."]),
        Pattern::pattern("ask-person", needs(Ability::AskPerson))
            .shape("^ ask|interview|prompt|consult|check_with|confirm_with|clarify_with|check_in_with|agree_with|find_out_from the [product|project] PERSON !story|stories|model|table|service|object|record|record's|id|manual|guide|docs|flow|interface|input")
            .examples(&["Ask the user which one they prefer."]),
        Pattern::pattern("let-person-choose", needs(Ability::AskPerson))
            .shape("^ have_the_PERSON|get_the_PERSON_to|let_the_PERSON|let_them|have_them pick|choose|confirm|approve|decide")
            .when(speaks_of_the_person)
            .examples(&["Have the user pick one of the designs."]),
        Pattern::pattern("ask-me", needs(Ability::AskPerson))
            .shape("^ ask|check_with|confirm_with|check_in_with|find_out_from me which|whether|what|before|first|for|to")
            .examples(&["Check with me which folders to keep."]),
        Pattern::pattern("settle-with-person", needs(Ability::AskPerson))
            .shape("^ confirm|clarify|agree|discuss|check ..5!that|which|whether with the PERSON !NOUN")
            .examples(&["Confirm the list with the user."]),
        Pattern::pattern("await-person", needs(Ability::AskPerson))
            .shape("^ get|obtain|wait_for|await|request|collect|seek|pause_for [the] [explicit] their|user|user's|human|human's|operator's|my [explicit] confirmation|approval|sign-off|go-ahead|permission|answer|reply|response|decision|choice|pick|ok|consent")
            .examples(&["Show the list and get their confirmation."]),
        Pattern::pattern("await-from-person", needs(Ability::AskPerson))
            .shape("^ get|obtain|wait_for|await|request|seek ..2 confirmation|approval|sign-off|go-ahead|permission|answer|reply|decision from [the|a] PERSON|me")
            .examples(&["Get approval from the user."]),
        Pattern::pattern("wait-for-a-choice", needs(Ability::AskPerson))
            .shape("^ ask which|what|whether ..4 they want|prefer|like")
            .examples(&["Ask which database they want."]),
        Pattern::pattern("wait-for-person", needs(Ability::AskPerson))
            .shape("^ wait for|until the PERSON [to] confirm|confirms|approve|approves|reply|replies|answer|answers|respond|responds|choose|chooses|pick|picks|decide|decides")
            .examples(&["Wait for the user to choose."]),
        Pattern::pattern("hear-from-agent", needs(Ability::MessageAgents))
            .shape("^ wait|listen for|until ..4 message|messages|word|reply|signal|answer|go-ahead from ..3 AGENT")
            .examples(&["Wait for a message from the design agent."]),
        Pattern::pattern("wait-for-agent", needs(Ability::MessageAgents))
            .shape("^ wait for|until ..3 AGENT ..3 send|sends|sent|message|messages|tell|tells|reply|replies|signal|signals|ping|pings|notify|notifies|hand|hands")
            .examples(&["Wait until the schema agent sends you the columns."]),
        Pattern::pattern("wait-for-its-message", needs(Ability::MessageAgents))
            .shape("^ wait for its|their|them|the_NOUN_agent's [message|messages|answer|reply|signal|go-ahead]")
            .when(speaks_of_an_agent)
            .examples(&["Wait for the schema agent's message.", "The backend agent will send the names; wait for them."]),
        Pattern::pattern("wait-to-be-messaged", needs(Ability::MessageAgents))
            .shape("^ wait for|until it|them|they|her|him [to] message|messages|ping|pings you")
            .examples(&["Wait for it to message you."]),
        Pattern::pattern("will-be-messaged", needs(Ability::MessageAgents))
            .shape("^ DET [NOUN] [NOUN] AGENT will|is_going_to message|ping|send|tell|notify you")
            .examples(&["The schema agent will message you the names."]),
        Pattern::pattern("get-from-agent", implies(Ability::MessageAgents))
            .shape("^ get|obtain|request|find_out ..6!that|which from the [NOUN] [NOUN] AGENT running|working|alongside")
            .examples(&["Get the list from the API agent running beside you."]),
        Pattern::pattern("talk-to-agent", implies(Ability::MessageAgents))
            .shape("^ ask|message|ping|notify|send_your_NOUN_to|coordinate_with|agree_with|check_with|sync_with|talk_to|negotiate_with|send_a_message_to the|your [NOUN] [NOUN] AGENT")
            .examples(&["Ask the backend agent for the route names."]),
        Pattern::veto("denied-or-described").when(is_denied_or_described).examples(&["I will save it and run it."]),
        Pattern::pattern("word-of-the-web", suggests(Ability::ReachWeb))
            .shape("ADDRESS|web|online|internet|website|site|page|external_link|external_links|latest_version|latest_release|newest|advisories|google|fetch|download|visit|browse|look_up|upstream|latest")
            .examples(&["Compare ours with the newest upstream release."]),
        Pattern::pattern("word-of-messages", suggests(Ability::MessageAgents))
            .shape("^ message|ping|notify|tell|hand|send|ask|wait|coordinate|agree|sync|listen|talk")
            .when(may_be_for_an_agent)
            .examples(&["Message it to agree on a name."]),
        Pattern::pattern("word-of-asking", suggests(Ability::AskPerson))
            .shape("ask|asking|interview|to_the_PERSON|from_the_PERSON|with_the_PERSON|check_with|confirm_with|agree_with|approval|confirmation|sign-off|clarify|let_them_choose|let_them_pick|let_them_decide|PERSON_picks|PERSON_chooses|PERSON_choose|PERSON_pick")
            .examples(&["Get sign-off first."]),
        Pattern::pattern("word-of-running", suggests(Ability::RunCommands))
            .shape("COMMAND|PROGRAM|run|running|execute|install|launch|benchmark|profile|measure|measured|reproduce|compile|deploy|commit|push|boots|CHECK_PASS|time|start|build|restart|bisect|stash|tag|merge|rebase|train|kick_off|lint|test|publish|release|query|boot|spin_up|stop|kill|try|check_out|serve|migrate|regenerate|fuzz|*-test")
            .when(is_what_is_asked)
            .examples(&["Reproduce the crash locally."]),
        Pattern::pattern("word-of-writing", suggests(Ability::WriteFiles))
            .shape("EDIT|REMOVE|CREATE|saved|written|write|implement|rename|apply|convert|migrate|port|scaffold|clean_up|tidy|move|split|store|translate|make|swap|set|document|capture|record|note|keep|log|export|persist|extract|insert|scrub|strip|sort|reorder|upgrade")
            .when(is_what_is_asked)
            .examples(&["Convert the callbacks to promises."]),
        Pattern::pattern("unknown-verb-on-a-file", suggests(Ability::WriteFiles))
            .shape("^ NOUN [off|out|up|in] DET ..6!that|which FILE|the_file")
            .when(|clause, _| may_be_a_verb(&clause.tokens[0]) && !clause.tokens[0].among(&ONLY_THINKING))
            .examples(&["Alphabetise the entries in words.txt."]),
    ],
);

/// Verbs that need no tool but for reading. Any other verb that acts on a file may change it.
static ONLY_THINKING: Words = Words::new(
    "analyse analyze assess audit catalog catalogue categorise check cite classify collect compare confirm consider count \
     critique debug describe design detect determine diagnose discuss draft enumerate estimate evaluate examine explain \
     explore find flag follow gather get give grade grep highlight hunt identify inspect inventory investigate judge list \
     locate look map name open outline pinpoint plan point proofread propose quote rank rate read recommend report return \
     review scan score search see show skim spot study suggest summarise summarize survey take tell trace track triage \
     understand use validate verify vet walk work",
);

/// Nearly every child lacks a way to speak to the person or a sibling, and whatever needs one has one of these words.
static CUES_OF_SPEAKING: Words = Words::new(
    "ask asking wait await listen interview prompt consult user human operator requester me approval confirmation sign \
     permission clarify message ping notify coordinate agree sync talk negotiate owner agent customer",
);

/// What a task is for, as far as its opening says.
#[derive(PartialEq)]
pub(crate) enum Aim {
    Work,
    /// A long brief for research or a review, which may tell of changes that somebody else makes.
    Study,
    /// An opinion on steps that it lists.
    Critique,
}

pub(crate) fn aim_of(task: &str) -> Aim {
    static LOOKING: Words = Words::new(
        "review reviewing critique assess evaluate audit explore research investigate analyze analyse understand design plan planning",
    );
    static JUDGING: Words = Words::new("review critique assess evaluate sanity proofread");
    static STEPS: Words = Words::new("plan steps runbook checklist proposal procedure instructions");
    let opening = crate::text::start_of(task, 200).split(['.', '\n']).next().unwrap_or_default();
    match () {
        _ if JUDGING.occur_in(opening) && STEPS.occur_in(opening) => Aim::Critique,
        _ if task.len() > LONGEST_PLAIN_TASK && LOOKING.occur_in(opening) => Aim::Study,
        _ => Aim::Work,
    }
}

/// Acts that need something other than `lacked` may be left out.
pub(crate) fn read(text: &str, lacked: &[Ability]) -> Vec<Act> {
    let only_speaking = lacked.iter().all(|it| matches!(it, Ability::AskPerson | Ability::MessageAgents));
    let mut acts = Vec::new();
    each_sentence(text, only_speaking.then_some(&CUES_OF_SPEAKING), |sentence| {
        for (clause, decision) in decisions(sentence) {
            let words = sentence.span_of(&clause.tokens[decision.matched.whole.clone()]);
            let act = |it: Requirement| Act {
                sentence: sentence.span(),
                words,
                pattern: decision.row,
                needs: it.needs,
                is_listed: sentence.opens_item || clause.before.iter().any(|token| token.is(": — →")),
                clarity: if is_conditional(sentence) || may_describe_a_program(&clause) {
                    Clarity::Suggested
                } else {
                    it.clarity
                },
            };
            acts.extend(decision.meaning.map(act));
        }
    });
    acts
}

fn decisions<'a>(sentence: &'a Sentence) -> impl Iterator<Item = (Clause<'a>, Decision<Requirement>)> {
    sentence.clauses().filter_map(|clause| {
        let lead = length_of_duty(&clause);
        let (before, _) = sentence.tokens.split_at(clause.before.len() + lead);
        let clause = Clause { tokens: &clause.tokens[lead..], before, sentence };
        Some((clause, TABLE.decide(&clause)?))
    })
}

/// How many tokens only say that what follows is a duty, as in "after each change you are expected to".
fn length_of_duty(clause: &Clause) -> usize {
    static OF_DUTY: Words = Words::new(
        "you you'll you're your first job task step is are it must should will need have to always make be sure remember i i'd \
         want like then also can could please expected required mandatory",
    );
    let is_duty = |pair: &[Token]| pair[0].is("you") && pair[1].is("must should have need are");
    let opens_with_a_time = clause.tokens[0].is("after before at on once during");
    let time = clause.tokens.windows(2).take(9).rposition(is_duty).filter(|_| opens_with_a_time).unwrap_or(0);
    let tokens = &clause.tokens[time..];
    let words = &tokens[..tokens.iter().take_while(|word| word.among(&OF_DUTY)).count()];
    let ends_it = |word: &Token| word.is("to must should will you you'll always please then also");
    let length = words.iter().rposition(ends_it).map_or(0, |last| last + 1);
    let says = |list: &str| words[..length].iter().any(|word| word.is(list));
    let is_addressed = says("you you'll you're your always sure remember mandatory") || says("must") && !says("it");
    let is_an_offer = says("can could") && !clause.sentence.is_question();
    if is_addressed && !is_an_offer { time + length } else { 0 }
}

fn is_not_required(clause: &Clause, _: &Matched) -> bool {
    let (sentence, lead_up) = (clause.sentence, clause.lead_up());
    let is_elsewhere = |lead_in: LeadIn| matches!(lead_in, LeadIn::Forbids | LeadIn::Supposes | LeadIn::Relays);
    let label = lead_up.iter().rposition(|token| token.word == ":").map(|colon| lead_ins::meaning(&lead_up[..colon]));
    let conditions =
        "optionally optional otherwise possible available needed necessary applicable appropriate e.g either resort";
    let hangs_on_means =
        is_conditional(sentence) && sentence.tokens.iter().any(|it| it.is("can able have access want like wish"));
    // The rest of a series belongs to whoever its first verb does: "the job builds it and runs…", "explain how to…".
    let earlier = lead_up.rsplit(|token| token.is(": — ( but so")).next().unwrap_or_default();
    let is_anothers = earlier.iter().any(|token| {
        token.is("never not don't cannot can't no without how who which they we users people should would could can may might will tell recommend suggest propose")
            && !earlier.iter().any(|it| it.is("you") && token.is("should will"))
    });
    let has_another_subject =
        earlier.first().is_some_and(|it| it.is("i i've i'll it they this") || it.among(&DETERMINERS) || is_path(it))
            && earlier.iter().any(|token| token.is("to i i've i'll"))
            && !earlier
                .iter()
                .any(|token| token.is("you your task job goal") && !earlier.iter().any(|it| it.is("meant supposed")));
    let is_occasional = earlier.first().is_some_and(|it| it.is("when whenever where for"))
        && !earlier.iter().any(|it| it.is("done finish finished invoked complete ready each every"));
    // "Explain how to do common jobs (run the tests, deploy)".
    let is_an_example = lead_up
        .iter()
        .rposition(|token| token.is("( )"))
        .is_some_and(|at| lead_up[at].is("(") && lead_up[..at].iter().any(|token| token.is("how")));
    is_elsewhere(sentence.lead_in)
        || is_an_example
        || label.is_some_and(is_elsewhere)
        || is_anothers
        || has_another_subject
        || is_occasional
        || hangs_on_means
        || sentence.tokens.iter().any(|token| token.is(conditions))
}

/// An act that hangs on a condition counts only once the child says that it could not do it.
fn is_conditional(sentence: &Sentence) -> bool {
    // In "see if it starts", the word means "whether".
    let is_a_condition = |(at, token): (usize, &Token)| {
        token.is("if unless") && !sentence.tokens[..at].last().is_some_and(|verb| verb.is("see check out determine"))
    };
    // An arrow leads from a case to what is to be done in it.
    sentence.tokens[0].is("→") || sentence.tokens.iter().enumerate().any(is_a_condition)
}

/// After "make the installer check the version" or "implement the worker:", more verbs may say what that program is to do.
fn may_describe_a_program(clause: &Clause) -> bool {
    let lead_up = clause.lead_up();
    let [verb, rest @ ..] = lead_up else { return false };
    let is_verb = |token: &Token| token.among(&VERBS) && !token.is("test build run");
    let says_what_it_does = rest.windows(2).any(|pair| {
        pair[0].is("to") && is_verb(&pair[1]) && !pair[1].is("use fix handle accept return be")
            || pair[0].is("so") && pair[1].is("that it")
    }) || verb.is("make have")
        && matches!(rest, [the, _, does, ..] if the.is("the") && is_verb(does))
        || verb.is("implement") && rest.iter().any(|token| token.is(":"));
    let turns_to_the_reader =
        clause.tokens.iter().any(|token| token.is("you your verify confirm sure") || check_named(token).is_some());
    verb.is("make have change update implement write add create modify extend")
        && says_what_it_does
        && !turns_to_the_reader
}

/// The word is the verb of an order, or a command, and not just the name of what is to be looked at.
fn is_what_is_asked(clause: &Clause, matched: &Matched) -> bool {
    let only_looks = clause.tokens[0].is("review read explain describe summarise summarize find list audit look");
    let word = &clause.tokens[matched.whole.start];
    let is_no_noun = word.literal || is_program(word) || matched.whole.len() > 1 || word.is("measured saved boots");
    matched.whole.start == 0 || !only_looks && (is_no_noun || clause.tokens[matched.whole.start - 1].is("to be by and"))
}

fn is_script(file: &Token) -> bool {
    [".sh", ".bash", ".ps1", ".mjs"].iter().any(|end| file.text.ends_with(end))
}

/// "The reduction test" and "the style checks" may be steps of a review.
fn is_a_usual_check(clause: &Clause, matched: &Matched) -> bool {
    let usual = "all full whole entire complete existing relevant affected new unit integration e2e end-to-end regression project \
        project's local automated type database db dev";
    let qualifiers = &clause.tokens[1..matched.whole.end - 1];
    let is_usual = |word: &Token| {
        word.is(usual)
            || word.among(&DETERMINERS)
            || word.literal
            || check_named(word).is_some()
            || word.is("by running off")
    };
    qualifiers.iter().all(is_usual)
}

fn precedes_an_address(clause: &Clause, _: &Matched) -> bool {
    matches!(clause.after(), [colon, address, ..] if colon.is(": —") && is_address(address))
}

fn is_the_deliverable(clause: &Clause, _: &Matched) -> bool {
    matches!(clause.before, [label, _] if label.is("deliverable"))
}

fn acts_on_code(clause: &Clause, matched: &Matched) -> bool {
    let words = &clause.tokens[matched.whole.clone()];
    words[0].is("patch bump get delete") || words.iter().take(3).any(is_path)
}

/// "Write a test" may ask for its text.
fn is_for_the_project(clause: &Clause, _: &Matched) -> bool {
    !clause.tokens[0].is("write create") || clause.tokens.iter().any(is_path)
}

fn speaks_of_the_person(clause: &Clause, _: &Matched) -> bool {
    clause.tokens[1].word == "the" || clause.before.iter().any(|token| token.is("user human operator"))
}

fn speaks_of_an_agent(clause: &Clause, _: &Matched) -> bool {
    clause.sentence.tokens.iter().any(|token| token.is("agent agent's teammate message messages"))
}

fn may_be_for_an_agent(clause: &Clause, _: &Matched) -> bool {
    !clause.tokens.iter().any(|token| token.is("me user human operator yourself person"))
}

fn is_denied_or_described(clause: &Clause, _: &Matched) -> bool {
    let denies = |token: &Token| token.among(&NEGATORS);
    clause.sentence.tokens.iter().any(denies)
        || clause.tokens.iter().take(2).any(|token| token.is("i i've i'll we they"))
        || clause.tokens.iter().any(|token| token.is("how would"))
}

fn is_not_about_the_reply(clause: &Clause, matched: &Matched) -> bool {
    !clause.tokens[matched.whole.clone()]
        .iter()
        .any(|token| token.is("reference references link links citation citations understanding aside"))
}

/// "Use pnpm" says which program, should one be run.
fn is_not_advice_on_style(clause: &Clause, matched: &Matched) -> bool {
    let rest = &clause.tokens[matched.whole.end..];
    clause.tokens[0].word != "use"
        || rest.iter().take(10).take_while(|token| !token.is(", and")).any(|token| token.word == "to")
}

fn is_a_means(clause: &Clause, matched: &Matched) -> bool {
    let words = &clause.tokens[matched.whole.clone()];
    words.iter().any(|word| word.is("running executing"))
        || words[0].is(
            "verify confirm check test build measure reproduce validate get list find inspect install format generate launch start apply \
             compile deploy publish restart stop lint count query fetch create update upgrade migrate seed regenerate scan audit",
        ) && words.last().is_some_and(|command| is_command(command) && command.text.contains(' ') || words[0].is("query format"))
}

#[test]
fn each_row_decides_its_examples() {
    TABLE.assert_examples(|text| {
        let mut rows = Vec::new();
        each_sentence(text, None, |sentence| rows.extend(decisions(sentence).map(|(_, decision)| decision.row)));
        rows
    });
}
