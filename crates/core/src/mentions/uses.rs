//! The ways in which a sentence gives a name as the thing to call, and the ways in which it only seems to.

use super::Force::{Implied, Optional, Ordered};
use super::names::Shape;
use super::setting::Stance;
use super::usage::{CLASSES, REACH, Usage, Uses};
use crate::prose::clauses::{Mood, is_finite, is_finite_at, is_participle, is_reader, is_verb};
use crate::prose::words::*;
use crate::prose::{BlockKind, Row, Table, Token};

pub(super) type UseRow = Row<Uses>;

/// What rules a name out in any language, and in a fence too.
pub(super) static EXCLUSIONS: Table<Uses> = Table::new(
    CLASSES,
    &[
        UseRow::veto("quoted")
            .when(|it, _| it.setting.block.quoted || it.setting.block.is_header)
            .examples(&["USER: use WebSearch", "⏺ Bash(make check)"]),
        UseRow::veto("string-in-a-list")
            .when(|it, _| {
                it.shape() == Shape::Qualified
                    && it.setting.block.text.trim_end_matches(',').starts_with('"')
                    && it.sentence.iter().all(|word| word.literal && !word.code || word.is(","))
            })
            .examples(&["\"mcp__desk__list\","]),
        UseRow::veto("tally-of-past-calls")
            .when(|it, _| it.setting.block.kind == BlockKind::Row && it.setting.block.text.contains('×'))
            .examples(&["| scout | Read×8, mcp__desk__list×1 |"]),
        UseRow::veto("negated").when(|it, _| it.clause.negated).examples(&["Never use WebSearch."]),
        UseRow::veto("under-a-prohibition")
            .when(|it, _| is_prohibited(it))
            .examples(&["Never:\n- Call WebSearch", "**Not available**: WebFetch"]),
        UseRow::veto("anothers-action")
            .when(|it, _| {
                it.clause.of_others && !it.is(Mood::Fragment)
                    || it.intro == Stance::OfOthers && !it.is(Mood::Order)
                    || it.setting.stance == Stance::OfOthers && !is_reader(&it.tokens[0])
            })
            .examples(&[
                "The lead has WebSearch.",
                "The reviewer will:\n- Call WebSearch",
                "Atlas must use WebSearch.",
            ]),
    ],
);

pub(super) static USES: Table<Uses> = Table::new(
    CLASSES,
    &[
        UseRow::pattern("allowed-within-limits", Implied)
            .shape("^ @ [access|use|usage] is|are limited|restricted to !ACTOR|the_ACTOR|the_WORD_ACTOR")
            .when(|it, _| it.is_distinct())
            .examples(&["Bash is limited to read-only git commands."]),
        UseRow::veto("ruled-out")
            .shape("@ [CALL|access|use|usage] [here|yourself|directly] AUXILIARY|must|should|stays|remains [_] [_] BARRED")
            .examples(&["Use of WebSearch is discouraged.", "WebFetch is out of bounds.", "Calling TodoWrite yourself is forbidden."]),
        UseRow::veto("ruled-out-by-its-gloss")
            .shape("^ @ GLOSS")
            .when(|it, _| {
                let gloss = it.after()[1..].iter().chain(it.around.next_cell).take(2).take_while(|word| !word.is_mark() || word.is("✗"));
                gloss.into_iter().any(|word| word.among(&RULED_OUT) || word.among(&NEGATORS))
            })
            .examples(&["- WebFetch: not available", "| WebFetch | ❌ | offline |"]),
        UseRow::veto("figure-about-it")
            .shape("^ @ :|BAR")
            .when(|it, _| it.after().get(1).or(it.around.next_cell).is_some_and(Token::is_numeral))
            .examples(&["- WebFetch: 30 s", "| `mcp__desk__list` | 412 calls |"]),
        UseRow::veto("name-to-be-replaced")
            .shape("^ replace|rename|swap LITERAL with|to|for @ in|throughout|everywhere")
            .examples(&["Replace `Task` with `WebFetch` in your matchers."]),
        UseRow::veto("what-somebody-else-will-do")
            .when(|it, _| {
                let before = &it.sentence[it.group.tokens.start.saturating_sub(8)..it.group.tokens.start];
                let opens = |pair: &[Token]| pair[0].is(",") && pair[1].is("who") || pair[0].among(&ACTORS) && pair[1].is("will");
                before.windows(2).rposition(opens).is_some_and(|at| !before[at + 2..].iter().any(|word| word.is_mark() || word.is("to")))
            })
            .examples(&["Pass it to the scribe, who sends it via SendMessage.", "Stop there, and the parent will raise an AskUserQuestion."]),
        UseRow::veto("replaced-by-its-gloss")
            .shape("^ @ GLOSS use|handled|replaced|superseded ..12 instead|by")
            .when(|it, matched| !it.tokens[matched.whole.clone()].iter().any(|word| word.is("this it for to when")) && !it.tokens.get(matched.whole.end).is_some_and(|word| word.is("of")))
            .examples(&["- `mcp__desk__list` — Use `desk ls` instead"]),
        UseRow::veto("rule-about-it")
            .shape("@ [deny|allow|ask|permission] rule|rules")
            .examples(&["Verify that a matching `Edit(...)` deny rule exists."]),
        UseRow::veto("kind-of-operation")
            .shape("@ operation|operations|access|path|paths|side|replica|replicas")
            .when(|it, _| !it.is_marked() && !it.is_several() && it.group.tokens.start == 0 && it.after().get(1).is_some_and(|word| word.is("(")))
            .examples(&["Glob operations (match, expand) also require an index."]),
        UseRow::veto("label-of-other-names")
            .shape("^ @ : LITERAL , LITERAL")
            .when(|it, matched| it.shape() < Shape::Coined && !it.is_marked() && it.tokens[matched.whole.end - 3].text.contains('_'))
            .examples(&["- **Read/Grep**: `open_page`, `find_page`"]),
        UseRow::veto("turned-into-another-name")
            .when(|it, _| matches!(&it.sentence[it.group.tokens.clone()], [name, arrow, other] if arrow.is("→") && other.text.starts_with(name.text)))
            .examples(&["Name it after the method (e.g., `WebFetch` → `WebFetcher`)."]),
        UseRow::veto("shown-being-used")
            .shape("show|shows|showing|depict|illustrate DETERMINER ACTOR using|calling @")
            .examples(&["Examples must show the assistant using the Task tool."]),
        UseRow::veto("work-of-each-agent")
            .shape("^ each|every agent|subagent|worker|teammate should|must|will ..24 @")
            .when(|it, _| it.setting.block.text.find(it.tokens[0].text).is_some_and(|at| it.setting.block.text[..at].contains("ubagent")))
            .examples(&["Start a subagent for each folder. Each agent should search it using Grep."]),
        UseRow::veto("reserved-for-another")
            .shape("@ is|are|belongs|stays ..24 belongs_to|reserved_for|only_the_ACTOR|for_the_ACTOR|the_ACTOR_only|the_ACTOR_alone|*'s")
            .examples(&["`AskUserQuestion` is the only way to ask, and it belongs to the lead."]),
        UseRow::veto("not-for-the-reader")
            .when(|it, _| {
                let rules_out = |pair: &[Token]| pair[0].is("told") && pair[1].is("you") || pair[0].is("not") && pair[1].is("for") && it.earlier.last().is_some_and(|it| it.is(":"));
                it.sentence[..it.group.tokens.start].windows(2).rev().take(REACH).any(rules_out) || it.after().first().is_some_and(|word| word.is("belongs"))
            })
            .examples(&["An older prompt told you to call WebSearch."]),
        UseRow::veto("another-is-the-subject")
            .shape("^ your_ACTOR|your_colleague|your_sibling|der|die|das|el|il|los|les ..12!,|must|you @")
            .examples(&["Your teammate runs the search through WebSearch.", "Der Leiter startet dich über das Task-Tool."]),
        UseRow::veto("tool-to-be-made-or-defined")
            .shape("@")
            .when(|it, _| {
                let is_defined = matches!(it.after(), [mark, article, rest @ ..] if mark.is(": —") && article.is("the a an") && rest.iter().take(3).any(|word| word.is("tool")));
                it.is_modified_by("new") && it.is_modified_by("named called") || is_defined && it.stance() != Stance::Offers
            })
            .examples(&["Sketch a new tool named `close_loan`.", "TodoWrite: the checklist tool of some harnesses."]),
        UseRow::veto("what-a-spawned-agent-does")
            .shape("spawn|launch|dispatch|start ..4 which|who ..24 @")
            .examples(&["Spawn the critic, which questions the author via SendMessage."]),
        UseRow::veto("asked-of-another")
            .shape("^ ask|tell|remind|instruct the|your|another !user|person|owner _ to ..6!, @")
            .examples(&["Ask the researcher to do the WebSearch part."]),
        UseRow::veto("shunned")
            .shape("^ ..3 resist|refuse|ignore|forget_about|clear_of|away_from|hold_off|think_twice|beware|ditch|drop|forgo|spare|disregard|hands_off|stay_off|keep_off|lay_off ..6!,|and @")
            .examples(&["Stay away from WebSearch.", "Think twice before using WebFetch."]),
        UseRow::veto("what-a-program-falls-back-on")
            .when(|it, _| it.opens_after("(") && matches!(it.earlier, [.., is, used, _] if is.is("is are") && used.is("used applied granted")))
            .examples(&["Otherwise a default set is used (`Read`, `Grep`)."]),
        UseRow::veto("history")
            .when(|it, _| {
                let is_moved = |pair: &[Token]| pair[0].is("moved renamed changed migrated replaced") && pair[1].is("from to by");
                let is_renamed = it.sentence[..it.group.tokens.start].iter().rev().take(4).any(|word| word.is("renamed"));
                !it.is(Mood::Order) && (is_renamed || it.sentence.windows(2).take(REACH).any(is_moved))
            })
            .examples(&["Dispatch moved from `Task(\"ship\")` to this agent."]),
        UseRow::veto("abbreviation")
            .shape("^ @ )")
            .when(|it, _| {
                let name = it.tokens[0].text;
                let initials = it.earlier.iter().rev().skip(1).filter_map(|word| word.text.chars().next());
                name.chars().rev().eq(initials.take(name.len()))
            })
            .examples(&["Apply the Liskov Substitution Principle (LSP)."]),
        UseRow::pattern("source-of-evidence", Ordered)
            .shape("must|should ..3!NEGATOR from|on|by @ result|results|output")
            .when(|it, _| it.is_distinct())
            .examples(&["Each citation must come from a Grep result."]),
        UseRow::veto("option-of-another-call")
            .shape("with @ enabled|disabled|attached")
            .examples(&["Call the model with the `web_lookup` tool enabled."]),
        UseRow::veto("what-can-be-done-to-something")
            .shape("!available|accessible *able|*ible THROUGH @")
            .when(|it, matched| !it.tokens[matched.whole.start].is("table variable possible"))
            .examples(&["You make agents invocable via the Task tool."]),
        UseRow::veto("subject-matter")
            .shape("@ TOPIC|=|<")
            .examples(&["Parse the WebFetch results."]),
        UseRow::veto("part-of-a-program")
            .when(|it, _| is_program(it))
            .examples(&["Create it with `Agent(model, tools=[])`.", "Block `Bash(rm:*)`."]),
        UseRow::veto("example-of-a-declaration")
            .shape("^ [like|such_as|for_example|for_instance] [,] @")
            .when(|it, _| it.opens_after("(") && it.earlier.iter().rev().take(REACH).any(|word| word.among(&DECLARATIONS)))
            .examples(&["Give it narrow permissions (e.g., Read, Grep)"]),
        UseRow::veto("received-through-it")
            .shape("receive|receives|arrive|arrives|await|wait_for|expect|will_get|you'll_get|be_sent|be_given|come_in|reach_you|hear ..14!,|and|then via|through|by|over @")
            .when(|it, _| !it.tokens.iter().take(8).any(|word| word.is("must should")))
            .examples(&["Wait for the outline via SendMessage."]),
        UseRow::veto("blurb-of-a-file")
            .when(|it, _| {
                let is_path = |word: &Token| word.text.contains(['/', '.']) && !word.is_mark();
                it.opens_after("—") && !it.is(Mood::Order) && it.earlier.iter().rev().take(3).any(is_path) && !it.is_counted() && it.shape() < Shape::Qualified && !is_participle(&it.tokens[0])
            })
            .examples(&["- [Sources](parts/sources.md) — using WebSearch for advice"]),
        UseRow::pattern("order-to-use", Ordered)
            .shape("^ USE @")
            .when(|it, _| is_object_of_use(it))
            .examples(&["Use Read.", "If in doubt, call the `ask_owner` tool."]),
        UseRow::pattern("use-supposed", Optional)
            .shape("^ when|whenever|if|before|after|once|while|to [you] [ADVERB|do|need_to|have_to|must] [USE|*ing] @")
            .when(|it, _| it.is_the_tool() && it.tokens.iter().take(5).any(|word| word.among(&USE_VERBS) || word.among(&MEANS)))
            .examples(&["When using the Bash tool, quote every path."]),
        UseRow::pattern("duty-to-use", Ordered)
            .shape("you|you'll|i|i'd|could|must|should|shall|can|may|will|do|and|or|then|but|,|this_agent [ADVERB]* USE|uses @")
            .when(|it, matched| {
                let is_yours = is_reader(&it.tokens[matched.whole.start]) && it.clause.head + matched.whole.start > 0;
                let is_supposed = it.tokens[..matched.whole.start].last().is_some_and(|word| word.among(&SUBORDINATORS) && !word.is("before after"));
                is_object_of_use(it) && !is_supposed && (is_yours || it.tokens[matched.whole.start].is("i'd") || !it.is(Mood::Statement) && !it.clause.embedded)
            })
            .examples(&["You must call WebSearch.", "It is important that you use the Read tool."]),
        UseRow::pattern("asked-to-use", Ordered)
            .shape("you|need|needs|have|remember|forget|hesitate|sure|free|try|trying|attempt|ought|going|want|is|are|able|expected|required|allowed|encouraged|permitted|supposed|welcome|best|important|essential|failure|failing|care|fine|okay|permission|time to [ADVERB] USE @")
            .when(|it, matched| {
                let is_yours = it.is(Mood::Order) || it.tokens[0].is("it it's failure failing") || is_reader(&it.tokens[matched.whole.start]);
                is_object_of_use(it) && (is_yours || it.is(Mood::Fragment)) && !it.tokens[0].among(&TOPIC_VERBS)
            })
            .examples(&["Remember to use Read.", "I need you to use Bash to list the tags."]),
        UseRow::pattern("use-after-a-preamble", Ordered)
            .shape("!DETERMINER|to|you|AUXILIARY _ USE @")
            .when(|it, matched| {
                let may_be_subject = it.tokens[matched.whole.start].word.ends_with('s') && !it.tokens[0].among(&PREPOSITIONS);
                let follows_a_tag = it.is(Mood::Fragment) && !it.tokens[matched.whole.start].text.contains(char::is_lowercase);
                (it.is(Mood::Preamble) && !may_be_subject || follows_a_tag) && is_object_of_use(it)
            })
            .examples(&["For notebooks use WebFetch."]),
        UseRow::pattern("use-to-be-made-sure-of", Ordered)
            .shape("sure|unless|until [that] you've|you_have PARTICIPLE|run [it|them] [THROUGH] @")
            .when(|it, matched| it.is_the_tool() && it.tokens[matched.whole.clone()].iter().any(|word| word.is("used called run") || word.among(&MEANS)))
            .examples(&["Make sure you've used the Read tool on it."]),
        UseRow::veto("use-not-asked-for")
            .shape("USE|uses|used|LITERAL_calls|LITERAL_invokes @")
            .when(|it, _| !it.is_counted() || !it.is_order())
            .examples(&["Tell it to use the Edit tool.", "You will be penalised if you use WebSearch."]),
        UseRow::veto("use-as-a-topic")
            .shape("of|from|against|about|in|into using|calling|running|invoking @")
            .examples(&["Break the habit of using WebSearch."]),
        UseRow::veto("what-something-has-or-becomes")
            .shape("ACTOR|script|scripts|scripting|replace_it|compare_it with|using|in @")
            .when(|it, _| it.shape() < Shape::Qualified && (it.tokens[0].among(&TOPIC_VERBS) && !it.tokens[0].is("test debug") || !it.is_marked() && it.tokens[0].is("write create list")))
            .examples(&["Find the agents with the Bash tool."]),
        UseRow::veto("compared-with-it").shape("^ compare|contrast ..3 with @").examples(&["Compare the crawler with WebFetch."]),
        UseRow::veto("how-the-reader-is-started")
            .shape("^ [when|if] invoked|spawned|launched|started|called|dispatched|passed|provided|supplied|received MEANS|by @")
            .examples(&["Check the mode (invoked via Task tool).", "Read the brief (passed via SendMessage)."]),
        UseRow::veto("who-starts-the-reader")
            .when(|it, _| matches!(it.earlier, [.., verb, by, _] if verb.is("invoked spawned launched called") && by.is("by")))
            .examples(&["**Called by**: counsel via Task()"]),
        UseRow::pattern("means-of-a-duty", Ordered)
            .shape("must|should|has_to|have_to|needs_to|need_to|is_to|are_to be PARTICIPLE|taken|run|put ..6!,|by_the MEANS|from @")
            .when(|it, _| is_means(it))
            .examples(&["It returns data that must be saved with the Write tool.", "Prices have to be taken from the lookup_price tool."]),
        UseRow::veto("how-something-was-done")
            .shape("PARTICIPLE ..6!,|and|then MEANS @")
            .when(|it, matched| {
                let is_passive = matched.whole.len() <= it.modifiers().len() + it.group.tokens.len() + 3;
                let has_agent = it.tokens[matched.whole.start + 1].is("by");
                let is_aside = it.opens_after("(") && it.stance() != Stance::Orders || it.clause.embedded || it.tokens[0].among(&TOPIC_VERBS);
                if has_agent { !it.tokens[matched.whole.start + 2].word.ends_with("ing") } else { is_passive && is_aside && !it.tokens[0].is("you") }
            })
            .examples(&["Started by `plan` via `Task()`.", "Find the files that were saved with the Write tool."]),
        UseRow::pattern("means-with-its-pattern", Ordered)
            .shape("MEANS @ pattern|patterns LITERAL")
            .when(|it, _| it.is_order() && it.shape() == Shape::Jargon)
            .examples(&["List the notes using Glob pattern `*.md`."]),
        UseRow::pattern("means-of-an-order", Ordered)
            .shape("MEANS @")
            .when(|it, _| {
                // An order in brackets is only a remark, unless the words around it speak to the reader.
                let is_remark = it.opens_after("(") && it.intro != Stance::Orders && !it.around.is_addressed && it.setting.stance != Stance::Orders;
                is_means(it) && !is_remark && (it.is(Mood::Order) || it.is(Mood::Fragment) && it.intro == Stance::Orders && !it.tokens[0].among(&ACTORS))
            })
            .examples(&["Save it with Write."]),
        UseRow::pattern("means-of-a-step", Implied)
            .shape("MEANS @")
            .when(|it, _| is_means(it) && is_step(it))
            .examples(&["- Pages fetched via WebFetch", "Using Read, open each file."]),
        UseRow::pattern("means-by-rule", Implied)
            .shape("all|each|every|everything|only|sole|can_be|may_be|is_available|are_available ..14 MEANS|from @")
            .when(|it, matched| {
                let is_rule = matched.whole.start < 3 || it.tokens[matched.whole.start].among(&AUXILIARIES) ;
                is_rule && is_means(it) && !it.is(Mood::Order) && !it.clause.embedded && !is_reader(&it.tokens[0])
            })
            .examples(&["The ticket can be fetched with WebFetch."]),
        UseRow::pattern("means-in-the-passive", Implied)
            .shape("is|are|get|gets [ADVERB] PARTICIPLE|run|read [ADVERB] THROUGH @")
            .when(|it, _| {
                let is_described = matches!(it.stance(), Stance::Describes | Stance::Shows);
                is_means(it) && !it.clause.embedded && !is_described && !is_reader(&it.tokens[0]) && !it.tokens[0].is("it this they") && it.earlier.is_empty()
            })
            .examples(&["New pages are created with Write."]),
        UseRow::pattern("the-way-to-do-it", Implied)
            .shape("way|means|route|channel|tool ..10!, is [THROUGH] @")
            .when(|it, _| it.is_the_tool() && it.is_distinct() && it.tokens.iter().take(4).any(|word| word.is("only") || word.among(&APPROVAL)))
            .examples(&["The only way to save it is the Write tool."]),
        UseRow::pattern("asked-for-afterwards", Implied)
            .shape("@ ..14!NEGATOR USE_it|USE_that|USE_them|which_you_must|which_you_should|which_you_can")
            .when(|it, matched| {
                let clause = it.clauses[it.earlier.len() + matched.whole.end - 1];
                it.is_distinct() && clause.mood == Mood::Order && !clause.negated
            })
            .examples(&["There is a lookup_price tool; call it for every row."]),
        UseRow::pattern("named-as-the-tools", Implied)
            .shape("the|your tool|tools is|are @")
            .when(|it, _| it.shape() == Shape::Qualified && !it.clause.embedded)
            .examples(&["The tools are `mcp__desk__list` and `mcp__desk__open`."]),
        UseRow::pattern("one-call-for-each-step", Implied)
            .shape("with|into|in|as|is @ call")
            .when(|it, _| {
                let is_a_rule = it.is_order() || it.sentence[0].is("each every") && !it.sentence.iter().take(REACH).any(|word| word.among(&ACTORS));
                is_a_rule && it.is_distinct() && it.is_modified_by("a an one") && !is_about_it(it)
            })
            .examples(&["Each stage is a separate `Agent` tool call."]),
        UseRow::veto("means-of-something-else").shape("MEANS @").examples(&["It falls back to WebSearch."]),
        UseRow::veto("title-or-essay")
            .when(|it, _| it.is_heading() || is_essay(it))
            .examples(&["## WebSearch tips", "Describe how the work is shared out: the `Agent` tool and SendMessage."]),
        UseRow::veto("entry-of-a-description")
            .when(|it, _| {
                !it.is(Mood::Order)
                    && !(it.opens_after("(") && (it.group.called_tool || it.is_modified_by("a")) && it.clauses[it.earlier.len() - 2].mood == Mood::Order)
                    && (matches!(it.stance(), Stance::Forbids | Stance::OfOthers | Stance::Describes) || it.clause.of_others
                        || it.stance() == Stance::Shows && it.arguments().is_none())
            })
            .examples(&["The parser knows these:\n- WebFetch: a page"]),
        UseRow::pattern("call-required", Ordered)
            .shape("CALL to @ is|are required|mandatory|expected|needed")
            .examples(&["A call to TodoWrite is required after each step."]),
        UseRow::pattern("prescribed", Ordered)
            .shape("@ [CALL] must|should|can_be|may_be|is|are|gives_you|lets_you|allows_you")
            .when(|it, matched| !it.clause.embedded && is_prescribed(it, matched.whole.end))
            .examples(&["Every Task call must name a team.", "Every Read/Edit must stay inside it.", "WebSearch is your main source."]),
        UseRow::pattern("counted-calls", Implied)
            .shape("@ CALL|per|for|of|on|over|each")
            .when(|it, _| {
                let is_quantified = it.is_modified_by("one single two three four five six ten few multiple several parallel separate") || it.modifiers().iter().any(Token::is_numeral);
                is_quantified && (it.is_counted() || it.is_distinct() || it.is_literal() || it.shape() == Shape::Verb && it.after()[0].is("per")) && !it.is(Mood::Statement) && !is_about_it(it)
            })
            .examples(&["One Grep call each.", "One Grep for the old name should find them."]),
        UseRow::pattern("expected-to-be-used", Optional)
            .shape("^ if|when|once|after|in|on|for|before @ CALL|fails|returns|finds|gives|yields|shows")
            .when(|it, _| (it.is_distinct() || it.is_counted()) && leads_to_an_order(it))
            .examples(&["If WebSearch finds nothing, say so.", "In every Bash call, quote the paths."]),
        UseRow::pattern("commended-to-the-reader", Implied)
            .shape("@ [CALL] [over|on|of|in|for] [LITERAL] is|are|will|should ..4!NEGATOR you|in_order|find|do_it")
            .when(|it, _| it.is_distinct() && !it.is(Mood::Preamble))
            .examples(&["Grep and Glob are all you need."]),
        UseRow::pattern("every-call", Implied)
            .shape("@ CALL")
            .when(|it, _| it.is_modified_by("each every your") && it.is_distinct() && (it.around.is_addressed || it.is(Mood::Order)) && !it.tokens[0].among(&TOPIC_VERBS) && !is_about_it(it))
            .examples(&["Each Bash command starts afresh, so set your variables again."]),
        UseRow::pattern("what-it-is-for", Implied)
            .shape("that|that's|this|which|it's [is] [exactly] what @ is|are [there] for")
            .examples(&["That is what WebFetch is for."]),
        UseRow::pattern("name-as-a-count-noun", Implied)
            .shape("@ AUXILIARY|FINITE|fails|under|below|small|short|,|.|WORD_you")
            .when(|it, _| {
                let is_addressed = it.is_order() || it.is(Mood::Preamble) && leads_to_an_order(it) || it.after().get(1).is_some_and(is_reader);
                let is_a_call = it.shape() >= Shape::Verb || it.after().get(1).is_some_and(is_reader);
                let is_foreseen = it.is(Mood::Preamble) && it.is_literal() && it.after()[0].is("fails");
                (it.is_modified_by("each every a an") || is_foreseen) && is_a_call && is_addressed && !is_about_it(it)
            })
            .examples(&["Keep every Read short.", "If an Edit fails, read the file again."]),
        UseRow::pattern("one-use-foreseen", Implied)
            .shape("@ will|should|is|for|on|of|over")
            .when(|it, _| {
                let is_past = || it.tokens.iter().take(REACH).any(|word| word.is("was were had would") || word.among(&NEGATORS));
                it.is_modified_by("a an") && !it.group.called_tool && it.is_distinct() && !it.clause.embedded && !is_past() && !is_about_it(it)
            })
            .examples(&["A single Glob will list them all."]),
        UseRow::veto("subject-of-a-statement")
            .shape("^ @ [CALL] [ADVERB] { _ }")
            .when(|it, matched| {
                let at = matched.captures[0].start;
                let is_verb = is_finite_at(it.tokens, at) && !it.tokens[at].among(&CALL_NOUNS) || is_participle(&it.tokens[at]);
                let is_inflected = it.shape() == Shape::Qualified && it.tokens[at].word.len() > 5 && it.tokens[at].word.ends_with('s');
                it.stance() != Stance::Offers && (is_verb || is_inflected || it.is_modified_by("the") && it.tokens[at].is("with"))
            })
            .examples(&["The Task tool spawns a helper."]),
        UseRow::pattern("offered", Implied)
            .shape("^ @")
            .when(|it, _| it.stance() == Stance::Offers && !goes_on_as_a_verb(it) && (it.is_the_tool() || it.is_distinct() && it.setting.is_among_tools()) && (it.shape() > Shape::Noun || it.is_marked() || it.is_several() || it.setting.is_among_tools()))
            .examples(&["Your tools: Read, Grep"]),
        UseRow::pattern("all-that-is-left", Implied)
            .when(|it, _| {
                let opens_clause = matches!(it.sentence[..it.group.tokens.start], [.., ref mark, _] if mark.is("— :")) || it.group.tokens.start == 1;
                let is_only = it.sentence[..it.group.tokens.start].last().is_some_and(|word| word.is("only nur solo sólo apenas seulement только"));
                opens_clause && is_only && it.group.names.len() > 2 && it.is_distinct() && stands_alone(it)
            })
            .examples(&["You change nothing — only `Read`, `Grep`, `Glob`."]),
        UseRow::pattern("granted", Implied)
            .shape("^ you|you've|you'll|your ..4 have|got|access_to|need|want|is|are|given|get|tools_, @")
            .when(|it, _| it.is(Mood::Order) && it.is_the_tool() && (it.is_distinct() || it.is_several()))
            .examples(&["You have Bash, so run the tests.", "Your toolset is Read, Grep and Glob."]),
        UseRow::pattern("call-as-a-step", Implied)
            .shape("^ @")
            .when(|it, _| it.shape() == Shape::Qualified || it.arguments().is_some_and(|text| text.contains(['=', '"', ':', ' ', '-', '.']) || it.shape() > Shape::Noun))
            .examples(&["- `mcp__desk__list`", "On completion: `Task(status=\"done\")`"]),
        UseRow::pattern("name-as-a-verb", Implied)
            .shape("^ @ { _ }")
            .when(|it, _| is_used_as_a_verb(it))
            .examples(&["WebFetch both changelogs.", "Then look around: Grep + Read existing hooks.", "1. `Read` the manifest."]),
        UseRow::pattern("name-with-its-purpose", Implied)
            .shape("@ to_VERB|for|with|when|if|first")
            .when(|it, matched| has_purpose(it, matched.whole.start))
            .examples(&["Glob to list the pages.", "Glob for names, Grep for text."]),
        UseRow::pattern("next-in-a-series", Implied)
            .shape(",|and|or|then|+|/ @")
            .when(|it, _| it.around.follows_one && it.is_the_tool() && !it.is(Mood::Statement) && !it.clause.embedded)
            .examples(&["Use Bash with `jq`, or Read."]),
        UseRow::pattern("aside-to-an-order", Implied)
            .shape("^ @")
            .when(|it, _| it.clause.intro.is_some() && is_aside(it))
            .examples(&["Search for markers (Grep).", "For addresses → WebFetch"]),
        UseRow::pattern("entry-with-a-gloss", Implied)
            .shape("^ @")
            .when(|it, _| it.clause.intro.is_none() && is_entry(it))
            .examples(&["- **WebFetch**: when the cache is empty", "- **Read**: invoices\n- **Grep**: ledgers"]),
        UseRow::veto("what-the-work-is-about")
            .when(|it, _| is_about_it(it))
            .examples(&["Add WebSearch to the list.", "Write tests for the Edit tool."]),
        UseRow::pattern("taken-for-granted", Implied)
            .when(|it, _| is_taken_for_granted(it))
            .examples(&["Track progress in TodoWrite.", "Apply each fix as an Edit call."]),
    ],
);

/// Nouns and verbs for how a tool is granted or written down.
static DECLARATIONS: Words = Words::new(
    "permission permissions allowlist frontmatter matcher matchers field name names capitalization capitalisation \
     casing spelling syntax specify declare grant allow restrict omit",
);

/// Verbs that one does to a tool by calling it.
static CONSULTING: Words = Words::new(
    "point aim check update do perform start launch open load initialize maintain ask search watch monitor follow hit create combine \
     batch make send limit minimize minimise parallelize",
);

fn is_prohibited(it: &Usage) -> bool {
    // "Do not guess — use Read" corrects what it forbids.
    let corrects = it.is(Mood::Order)
        && (it.tokens[0].among(&USE_VERBS) && it.earlier.len() > 2 && !it.opens_after("(")
            || it.setting.forbids_by_itself)
        || it.after().iter().any(|word| word.is("instead"));
    let is_label = it.opens_after(":") && it.earlier.len() <= 4;
    let is_duty = it.tokens.iter().take(6).chain(it.earlier.last()).any(|word| word.is("must always"));
    let is_listed = matches!(it.setting.block.kind, BlockKind::Item | BlockKind::Row) || it.setting.block.is_code();
    is_label && it.intro == Stance::Forbids && !corrects
        || it.setting.stance == Stance::Forbids && !is_duty && (is_listed && !corrects || !it.is(Mood::Order))
}

/// A type, a constructor, a tag or a permission such as `Bash(git:*)`.
fn is_program(it: &Usage) -> bool {
    let nearby = || it.sentence[it.group.after.saturating_sub(REACH)..].iter().take(2 * REACH);
    let is_type = || {
        nearby()
            .flat_map(|token| token.text.split(' '))
            .any(|word| matches!(word, "async" | "await" | "void" | "ValueTask"))
    };
    let is_permission = it.arguments().is_some_and(|text| text.ends_with('*') && !text.contains('/'));
    // `create()` is a method, even where a harness has a tool of that name.
    let is_method = it.shape() < Shape::Coined && it.names().all(|name| !name.text.starts_with(char::is_uppercase));
    it.sentence[..it.group.tokens.start].last().is_some_and(|token| token.is("<"))
        || is_method && it.arguments() == Some("") && !it.group.called_tool
        || it.arguments().is_some_and(|text| {
            text.matches(", ").count() > 1
                && !text.contains(['=', ':', '"', '\'', '<'])
                && text.contains(|it: char| it.is_ascii_digit())
        })
        || is_permission && it.stance() != Stance::Offers && !it.tokens[0].among(&USE_VERBS)
        || it.shape() == Shape::Noun
            && !it.group.called_tool
            && (is_type() || it.arguments().is_some_and(super::code::builds_an_object))
}

/// One runs a workflow or a task without any tool of that name, and titles capitalise ordinary words.
fn is_object_of_use(it: &Usage) -> bool {
    let is_plain = !it.is_marked() && !it.is_counted() && it.shape() < Shape::Jargon;
    let names_the_use =
        it.sentence[..it.group.tokens.start].iter().rev().take(3).any(|word| word.is("use call invoke"));
    it.is_the_tool() && !(is_plain && (it.is_heading() || it.shape() == Shape::Noun && !names_the_use))
}

fn is_means(it: &Usage) -> bool {
    let is_with = it.sentence[..it.group.tokens.start].last().is_some_and(|word| word.is("with"));
    let is_plain = !it.is_marked() && !it.is_counted() && it.shape() < Shape::Jargon;
    it.is_the_tool() && !(is_plain && (it.is_heading() || is_with && it.shape() == Shape::Noun))
}

/// A phrase without a main verb is a step, unless it stands in a description or only names an act.
fn is_step(it: &Usage) -> bool {
    // An item such as "Calling Bash directly" is as often a fault as a step: only what it stands under can tell.
    let is_expected = matches!(it.setting.stance, Stance::Offers | Stance::Orders);
    let only_names_an_act = (it.earlier.is_empty() || it.opens_after(":") && it.earlier.len() > 4)
        && it.tokens[0].among(&MEANS)
        && it.tokens[0].word.ends_with("ing");
    let is_described = matches!(it.stance(), Stance::Describes | Stance::Forbids) && !it.around.is_addressed;
    match it.clause.mood {
        Mood::Preamble => {
            it.tokens[0].is("using after before once by") && leads_to_an_order(it)
                || it.tokens.get(1).is_some_and(|word| is_reader(word) || word.word.ends_with("ing"))
                    && leads_to_an_order(it)
        }
        Mood::Fragment => {
            let is_anothers = it.clause.of_others && it.tokens[0].among(&ACTORS);
            let has_predicate = it.after().first().is_some_and(|word| word.among(&AUXILIARIES));
            // "A loop calling it" says what a program does.
            let lead_up = &it.sentence[it.earlier.len()..it.group.tokens.start - it.modifiers().len()];
            let is_anothers = is_anothers
                || matches!(lead_up, [.., noun, verb] if verb.is("calling invoking") && !noun.among(&FUNCTION_WORDS));
            !is_described && !is_anothers && !has_predicate && (is_expected || !only_names_an_act) && !is_essay(it)
        }
        _ => false,
    }
}

fn leads_to_an_order(it: &Usage) -> bool {
    let mut later = it.clauses[it.group.tokens.start..].iter().take(REACH);
    let main = later.find(|clause| clause.head > it.group.tokens.start && clause.mood != Mood::Fragment);
    let goes_on = || it.setting.block.introduces() || it.after().iter().any(|word| word.is(","));
    main.map_or_else(goes_on, |main| main.mood != Mood::Statement)
}

/// Whether the sentence asks for writing on a subject, which whatever follows only spells out.
fn is_essay(it: &Usage) -> bool {
    it.sentence[0].is("research explain describe document discuss compare summarise summarize study weigh")
        && !it.is(Mood::Order)
        && it.group.tokens.start > 6
        && !it.sentence[1].is_mark()
}

/// `end` is the index after the verb that follows the names.
fn is_prescribed(it: &Usage, end: usize) -> bool {
    let (verb, predicate) = (&it.tokens[end - 1], &it.tokens[end..it.tokens.len().min(end + 3)]);
    let says = |words: &str| predicate.iter().any(|token| token.is(words));
    let is_name = it.is_distinct()
        || it.is_counted()
        || it.is_literal()
        || it.is_several() && (says("used your") || it.is_modified_by("every"));
    is_name
        && if verb.is("is are") {
            predicate.iter().any(|word| word.among(&APPROVAL))
                || says("the") && says("only")
                || says("available required") && it.around.is_addressed
        } else {
            verb.is("you")
                || says("used called invoked updated kept run")
                || verb.is("must should") && (it.is_counted() || it.is_modified_by("every each all any"))
        }
}

/// "Monitor and debug the jobs".
fn goes_on_as_a_verb(it: &Usage) -> bool {
    !it.is_marked()
        && it.shape() <= Shape::Verb
        && matches!(it.after(), [and, verb, ..] if and.is("and or") && is_verb(verb) && verb.word == verb.text)
}

/// "SendMessage the lead", "Glob `*.rs`". "Grep the logs" may be plain English.
fn is_used_as_a_verb(it: &Usage) -> bool {
    let rest = || it.after().iter().take_while(|word| !word.is_mark());
    let has_argument = rest().take(2).any(|word| word.literal) || it.after().get(1).is_some_and(|word| word.is("="));
    let has_object = rest().next().is_some_and(|word| word.among(&DETERMINERS) || word.is("it them me http https"));
    let has_complement =
        it.opens_after("→ :") && rest().count() > 1 || rest().any(|word| word.literal || word.among(&FUNCTION_WORDS));
    let is_marked = it.is_marked() && it.shape() > Shape::Noun || it.is_several() && it.is_distinct();
    it.modifiers().is_empty()
        && !it.group.called_tool
        && (it.is_distinct() && has_argument
            || is_marked && (has_argument || has_object)
            || (it.shape() == Shape::Coined || it.is_several() && it.is_distinct())
                && has_complement
                && !rest().any(|word| is_finite(word) || word.is("must should no not now")))
}

/// "Glob to list the pages", "Read for examining code". "Grep for callers" may be plain English.
fn has_purpose(it: &Usage, start: usize) -> bool {
    let is_next_step =
        start > 0 && it.tokens[start - 1].is(", and then or") && !it.is(Mood::Statement) && !it.clause.embedded;
    let is_for = it.after()[0].is("for") && !it.after().get(1).is_some_and(|word| word.word.ends_with("ing"));
    let has_parallel = it
        .after()
        .windows(3)
        .any(|next| next[0].is(", and") && next[1].text.starts_with(char::is_uppercase) && next[2].is("for to"));
    let is_english = is_for && !has_parallel && !it.is_several() && !it.is_marked() && it.names().all(is_verb);
    let follows_tools = || it.earlier.iter().rev().take(12).any(|word| word.among(&TOOL_NOUNS));
    (start == 0 || is_next_step)
        && if it.is_distinct() {
            !is_english || it.setting.is_among_tools()
        } else {
            it.shape() == Shape::Verb
                && (it.is_literal()
                    || it.is_several() && is_for
                    || !is_english && (follows_tools() || it.setting.is_among_tools()))
        }
}

fn stands_alone(it: &Usage) -> bool {
    it.after().first().is_none_or(|word| word.is_mark() || word.is("etc only in"))
}

/// "Search the repo (Grep)", "Need docs → WebFetch", "Once it is ready, AskUserQuestion".
fn is_aside(it: &Usage) -> bool {
    let is_bracketed = it.opens_after("(") && it.shape() == Shape::Verb;
    // "Rank these: Bash, Read" lists what the work is about.
    // "(Write, Edit)" after "restricts file changes" says which changes.
    let is_matter = it.opens_after(":") && it.earlier.iter().rev().take(12).any(|word| word.is("these"))
        || it.opens_after("(")
            && it.earlier.iter().rev().take(5).any(|word| word.is("restricts restrict blocks block prevents denies"));
    stands_alone(it)
        && !is_matter
        && (it.intro == Stance::Orders && (it.is_distinct() || is_bracketed || it.is_literal())
            || it.opens_after("→")
                && (it.is_distinct()
                    || it.shape() == Shape::Verb
                        && it.earlier.len() > 2
                        && it.after().is_empty()
                        && it.earlier.iter().filter(|word| word.is("→")).count() == 1)
            || it.shape() == Shape::Coined && it.after().get(1).is_some_and(|word| word.literal)
            || it.group.called_tool)
}

/// An entry of a list or table that says what the tool is for: "**Glob**: find files", "Read (to check a claim)".
fn is_entry(it: &Usage) -> bool {
    let next_is = |words: &str| it.after().first().is_some_and(|word| word.is(words));
    let gloss = it.after().get(1).or(it.around.next_cell).filter(|_| next_is(": — ( | →"));
    let Some(gloss) = gloss.filter(|gloss| !(is_finite(gloss) || gloss.literal && next_is("|"))) else {
        let follows_a_preamble = it.earlier.last().is_some_and(|word| word.is(", then"));
        return stands_alone(it)
            && it.is_unmistakable()
            && (it.setting.stance == Stance::Orders || next_is("only") || follows_a_preamble);
    };
    let says_when = gloss.is("for to when only") || is_verb(gloss) || gloss.word.ends_with("ing");
    let is_set_off = it.is_several() || it.is_literal();
    it.is_unmistakable()
        || it.is_distinct() && gloss.is("run execute")
        || it.shape() >= Shape::Verb && (is_set_off && says_when || it.group.names.len() > 2)
        || (says_when || is_set_off || it.shape() >= Shape::Verb || next_is(":")) && it.setting.is_among_tools()
}

/// Whether the order is to study, change or look for something, so that a tool in it is its subject matter.
fn is_about_it(it: &Usage) -> bool {
    let lead_up = &it.sentence[it.earlier.len()..it.group.tokens.start - it.modifiers().len()];
    let is_sought = matches!(lead_up, [verb, next, ..] if verb.is("look search check watch") && next.is("for"));
    let is_product = matches!(lead_up, [verb, .., next] if verb.is("write create make design") && next.is("for"));
    let has_aim = lead_up
        .windows(2)
        .skip(1)
        .any(|pair| pair[0].is("to") && pair[1].among(&TOPIC_VERBS) || pair[0].is("sure") && !pair[1].is("you to"));
    is_sought
        || is_product
        || has_aim
        || lead_up.last().is_some_and(|word| {
            word.is("about between match mirror resemble mention introducing describing explaining")
        })
        || lead_up.first().is_some_and(|verb| verb.among(&TOPIC_VERBS) || verb.is("treat give group block"))
            && !it.is_counted()
}

/// The name is somewhere in an order, or in a step without a verb, and can only be the tool.
fn is_taken_for_granted(it: &Usage) -> bool {
    let governor = it.sentence[..it.group.tokens.start - it.modifiers().len()].last();
    let follows = |words: &str| governor.is_some_and(|word| word.is(words));
    let next_is = |words: &str| it.after().first().is_some_and(|word| word.is(words));
    let is_object = it.earlier.len() + 1 + it.modifiers().len() == it.group.tokens.start;
    let stands_for_the_tool =
        it.shape() < Shape::Qualified && it.arguments().is_none() && !it.is_modified_by("a an all each every your");
    match it.clause.mood {
        _ if it.clause.embedded || it.after().first().is_some_and(|word| word.among(&AUXILIARIES)) => false,
        Mood::Order if next_is("agent agents subagent subagents") => it.tokens[0].is("spawn launch dispatch start"),
        Mood::Order if follows("than except but") => it.is_the_tool(),
        Mood::Order if follows("of off") => {
            it.shape() == Shape::Qualified || it.tokens[0].among(&USE_VERBS) && it.is_distinct()
        }
        Mood::Order if follows("behind under inside around how why what") => false,
        // "Time it in Bash" runs something, and "write it in Bash" names a language.
        Mood::Order if follows("in into from") && it.shape() == Shape::Jargon => {
            it.is_the_tool() && !it.tokens[0].is("write create code script program you")
        }
        Mood::Order if follows("for") => it.group.called_tool,
        // "Mock the WebSearch tool": the object of any other verb is what the work is done to.
        Mood::Order if is_object && stands_for_the_tool => {
            it.tokens[0].among(&CONSULTING) && (it.is_unmistakable() || it.is_counted())
        }
        Mood::Order if it.is_counted() => {
            !it.tokens[0].among(&TOPIC_VERBS) && (it.shape() >= Shape::Verb || it.tokens[0].is("batch make send"))
        }
        // A list of plain names that nothing uses is being granted or named.
        Mood::Order => {
            it.is_marked() && it.is_distinct()
                || it.is_unmistakable() && !it.is_several() && it.group.tokens.start > it.earlier.len()
        }
        Mood::Fragment => {
            let is_listed =
                follows(", + and") && stands_alone(it) && matches!(it.intro, Stance::Orders | Stance::Offers);
            it.shape() == Shape::Qualified
                || is_listed && it.is_unmistakable()
                || it.shape() == Shape::Jargon && it.after().first().is_some_and(|word| word.literal)
        }
        Mood::Statement => follows("requires needs") && it.is_unmistakable(),
        Mood::Preamble => false,
    }
}
