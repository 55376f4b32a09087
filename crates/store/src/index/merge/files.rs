//! What a delegation's facts take from files on disk, which the earlier reading saw nearer to the time of the run.

use told_core::{Delegation, Evidence, Part, PartKind};

/// Gives `merged` the definition, instruction files and skills of whichever reading knows each better.
pub fn take_better(merged: &mut Delegation, stored: &Delegation, fresh: &Delegation) {
    // Then a file that only the fresh reading has, and only in a later version, did not exist for the run.
    let saw_all = stored.completeness() >= fresh.completeness();
    take_definition(merged, stored, fresh, saw_all);
    take_tools(merged, stored, fresh);
    keep_places(merged, stored);
    for part in merged.input.iter_mut().filter(|part| part.evidence == Evidence::Snapshot) {
        if stored.input.iter().any(|was| was.evidence == Evidence::Disk && was.text == part.text) {
            part.evidence = Evidence::Disk;
        }
    }
    for kind in [PartKind::Instructions, PartKind::Skill] {
        let is_recorded = |(_, part): (usize, &Part)| part.evidence == Evidence::Recorded && !part.late;
        if !merged.parts(kind).any(is_recorded) {
            take_files(merged, stored, fresh, kind, saw_all);
        }
    }
    if saw_all && merged.parts(PartKind::Instructions).next().is_none() {
        merged.unsent_instructions = stored.unsent_instructions.clone().or(merged.unsent_instructions.take());
    }
}

/// Whether what is stored stays. A snapshot says no more than the unchanged file did, so it changes no inspection.
fn stays(stored: Evidence, fresh: Evidence) -> bool {
    stored < fresh || (stored, fresh) == (Evidence::Disk, Evidence::Snapshot)
}

fn take_definition(merged: &mut Delegation, stored: &Delegation, fresh: &Delegation, saw_all: bool) {
    let of_file = |facts: &Delegation| {
        facts.definition.as_ref().filter(|file| file.path.is_some()).map(|file| file.evidence).unwrap_or_default()
    };
    let of_body =
        |facts: &Delegation| facts.parts(PartKind::Definition).map(|(_, part)| part.evidence).min().unwrap_or_default();
    let came_later = saw_all && of_file(stored) == Evidence::Unknown && of_file(fresh) == Evidence::DiskChanged;
    // Between equals, `merged` already has the one that goes with the rest of it.
    let better = |evidence: &dyn Fn(&Delegation) -> Evidence| match (evidence(stored), evidence(fresh)) {
        (was, is) if stays(was, is) || came_later && is == Evidence::DiskChanged => Some(stored),
        (was, is) => (is < was).then_some(fresh),
    };
    if let Some(source) = better(&of_file) {
        merged.definition = source.definition.clone();
        merged.model.asked_by_definition = source.model.asked_by_definition.clone();
        let (ours, theirs) = (&mut merged.tools, source.tools.clone());
        (ours.declared, ours.disallowed) = (theirs.declared, theirs.disallowed);
        (ours.barred, ours.how_to_grant) = (theirs.barred, theirs.how_to_grant);
    }
    if let Some((ours, stored)) = merged.definition.as_mut().zip(stored.definition.as_ref()) {
        ours.description = ours.description.take().or(stored.description.clone());
    }
    if let Some(source) = better(&of_body) {
        replace_parts(merged, source, |part| part.kind == PartKind::Definition);
    }
}

fn take_tools(merged: &mut Delegation, stored: &Delegation, fresh: &Delegation) {
    let ours = &mut merged.tools;
    for theirs in [&fresh.tools, &stored.tools] {
        let is_superset = ours.names.iter().all(|name| theirs.names.contains(name));
        if !ours.complete && is_superset && (theirs.complete || theirs.names.len() > ours.names.len()) {
            (ours.names, ours.deferred, ours.complete) =
                (theirs.names.clone(), theirs.deferred.clone(), theirs.complete);
            if theirs.complete {
                ours.gap = None;
                (ours.at_most, ours.at_most_evidence) = (theirs.at_most.clone(), theirs.at_most_evidence);
            }
        }
        let is_better = ours.at_most.is_none() || stays(theirs.at_most_evidence, ours.at_most_evidence);
        if !ours.complete && theirs.at_most.is_some() && is_better {
            (ours.at_most, ours.at_most_evidence) = (theirs.at_most.clone(), theirs.at_most_evidence);
        }
    }
}

/// A recorded text is traced to its file and line only while the file still has it.
fn keep_places(merged: &mut Delegation, stored: &Delegation) {
    for part in merged.input.iter_mut().filter(|part| part.first_line.is_none() && part.text.is_some()) {
        let mut placed =
            stored.input.iter().filter(|was| was.path.is_some() && (part.path.is_none() || part.path == was.path));
        if let Some(was) = placed.find(|was| was.kind == part.kind && was.text == part.text) {
            (part.path, part.first_line) = (was.path.clone(), was.first_line);
        }
    }
}

fn take_files(merged: &mut Delegation, stored: &Delegation, fresh: &Delegation, kind: PartKind, saw_all: bool) {
    let is_file = |part: &Part| part.kind == kind && part.evidence != Evidence::Recorded;
    let is_same = |a: &Part, b: &Part| is_file(b) && a.path == b.path && (a.path.is_some() || a.label == b.label);
    let knew_some = stored.input.iter().any(is_file);
    let mut files: Vec<Part> = Vec::new();
    for part in fresh.input.iter().filter(|part| is_file(part)) {
        files.extend(match stored.input.iter().find(|was| is_same(part, was)) {
            Some(was) if stays(was.evidence, part.evidence) => Some(was.clone()),
            None if part.text.is_none() && (saw_all || knew_some) => None,
            _ => Some(part.clone()),
        });
    }
    // A file that is gone keeps its place after the one that it followed.
    let has_text = files.iter().any(|file| file.text.is_some());
    let mut place = 0;
    for was in stored.input.iter().filter(|part| is_file(part)) {
        match files.iter().position(|file| is_same(was, file)) {
            Some(found) => place = found + 1,
            None if was.path.is_none() && has_text => {}
            None => {
                files.insert(place, was.clone());
                place += 1;
            }
        }
    }
    let place = [stored, fresh].iter().find_map(|facts| facts.input.iter().position(is_file));
    put_parts(merged, is_file, files, place.unwrap_or_default());
}

/// Replaces the chosen parts of the input with the chosen parts of `source`.
pub fn replace_parts(merged: &mut Delegation, source: &Delegation, is_chosen: impl Fn(&Part) -> bool + Copy) {
    let parts = source.input.iter().filter(|part| is_chosen(part)).cloned().collect();
    put_parts(merged, is_chosen, parts, source.input.iter().position(is_chosen).unwrap_or_default());
}

/// Puts `parts` in the places of the chosen ones, and any extra after the last of those or else at `usual_place`.
fn put_parts(merged: &mut Delegation, is_chosen: impl Fn(&Part) -> bool, parts: Vec<Part>, usual_place: usize) {
    let (mut parts, mut input, mut place) = (parts.into_iter(), Vec::new(), None);
    for part in &merged.input {
        if is_chosen(part) {
            input.extend(parts.next());
            place = Some(input.len());
        } else {
            input.push(part.clone());
        }
    }
    let place = place.unwrap_or(usual_place).min(input.len());
    input.splice(place..place, parts);

    // A reply names what it answers by index, which must stay the same task or follow-up.
    let is_prompt = |part: &Part| matches!(part.kind, PartKind::Task | PartKind::FollowUp);
    let prompts: Vec<usize> = (0..input.len()).filter(|&index| is_prompt(&input[index])).collect();
    let rank = |index| merged.input.iter().take(index).filter(|part| is_prompt(part)).count();
    for reply in merged.earlier_replies.iter_mut().chain(&mut merged.report) {
        reply.answers = reply.answers.and_then(|index| prompts.get(rank(index)).copied());
    }
    merged.input = input;
}
