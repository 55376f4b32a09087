//! Works out `weights.txt` from `passages.txt`. `UPDATE=1 cargo test -p told-core weights` writes it again.
//!
//! It fits a linear support vector machine by dual coordinate descent. That needs only arithmetic, so every machine gets
//! the same weights.

use super::features;
use crate::prose;
use crate::text::{distinct, thousands};
use std::collections::BTreeMap;

/// How hard it tries to fit every passage, at the price of larger weights.
const COST: f64 = 0.07;
const ROUNDS: usize = 3;
const SWEEPS: usize = 20;
const FOLDS: usize = 4;
/// In hundredths. Lighter features are left out of the file, to keep it small.
const LIGHTEST: f64 = 3.0;

#[derive(Clone)]
struct Passage {
    asks: bool,
    /// The numbers of each sentence's features.
    sentences: Vec<Vec<usize>>,
}

/// The passages, and the number of each feature. One that only a single passage has is left out.
fn passages() -> (Vec<Passage>, BTreeMap<String, usize>) {
    let (mut numbers, mut passages) = (BTreeMap::new(), Vec::new());
    let lines = include_str!("passages.txt").lines().chain(include_str!("../../../tests/it/formats.txt").lines());
    for (label, text) in lines.filter_map(|line| line.split_once("| ")) {
        let mut sentences = Vec::new();
        features::each_sentence(&prose::blocks(&text.replace("\\n", "\n")), |_, features| {
            let number = |feature: &features::Feature| {
                let next = numbers.len();
                *numbers.entry(feature.join(" ")).or_insert(next)
            };
            sentences.push(distinct(features.iter().map(number)));
        });
        passages.push(Passage { asks: label.contains("format"), sentences });
    }
    let mut counts = vec![0; numbers.len()];
    passages.iter().flat_map(|passage| distinct(passage.sentences.concat())).for_each(|number| counts[number] += 1);
    for sentence in passages.iter_mut().flat_map(|passage| &mut passage.sentences) {
        sentence.retain(|&number| counts[number] > 1);
    }
    (passages, numbers)
}

fn score(weights: &[f64], sentence: &[usize]) -> f64 {
    sentence.iter().map(|&number| weights[number]).sum()
}

/// No sentence of a passage that asks for nothing is a request. In one that asks, the best so far stands for the request.
fn examples<'a>(passages: &'a [Passage], weights: &[f64]) -> Vec<(f64, &'a [usize])> {
    let mut examples = Vec::new();
    for Passage { asks, sentences } in passages {
        let best = sentences.iter().max_by(|one, other| score(weights, one).total_cmp(&score(weights, other)));
        match best.filter(|_| *asks) {
            Some(best) => examples.push((1.0, &best[..])),
            None => examples.extend(sentences.iter().map(|sentence| (-1.0, &sentence[..]))),
        }
    }
    examples
}

fn fit(examples: &[(f64, &[usize])], features: usize) -> Vec<f64> {
    let (mut weights, mut shares, damping) = (vec![0.0; features], vec![0.0; examples.len()], 0.5 / COST);
    // The passages stand grouped by their style, and the descent converges far sooner in a shuffled order.
    let next = |state: &u64| Some(state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1));
    for random in std::iter::successors(Some(1), next).take(SWEEPS * examples.len()) {
        let at = (random >> 33) as usize % examples.len();
        let (sign, sentence) = examples[at];
        let slope = sign * score(&weights, sentence) - 1.0 + damping * shares[at];
        let change = f64::max(-slope / (sentence.len() as f64 + damping), -shares[at]);
        shares[at] += change;
        sentence.iter().for_each(|&number| weights[number] += change * sign);
    }
    weights
}

fn train(passages: &[Passage], features: usize) -> Vec<f64> {
    // At first, the sentence with the most features stands for the request.
    (0..ROUNDS).fold(vec![1.0; features], |weights, _| fit(&examples(passages, &weights), features))
}

#[test]
fn the_manual_says_how_passages_score_that_training_left_out() {
    let (passages, numbers) = passages();
    let (mut right, mut spurious, mut missed) = (0, 0, 0);
    for (number, left_out) in passages.chunks(passages.len().div_ceil(FOLDS)).enumerate() {
        let start = number * passages.len().div_ceil(FOLDS);
        let weights = train(&[&passages[..start], &passages[start + left_out.len()..]].concat(), numbers.len());
        for Passage { asks, sentences } in left_out {
            match (asks, sentences.iter().any(|sentence| score(&weights, sentence) > 0.0)) {
                (true, true) => right += 1,
                (true, false) => missed += 1,
                (false, is_found) => spurious += usize::from(is_found),
            }
        }
    }
    let row = format!("| {} |", [passages.len(), right, spurious, missed].map(thousands).join(" | "));
    assert!(include_str!("../../../../../docs/rules.md").contains(&row), "docs/rules.md should say {row}");
}

#[test]
fn the_weights_are_those_that_the_passages_give() {
    let (passages, numbers) = passages();
    let weights = train(&passages, numbers.len());
    let kept = numbers.iter().map(|(feature, &number)| (feature, (weights[number] * 100.0).round()));
    let lines = kept.filter(|(_, weight)| weight.abs() >= LIGHTEST);
    let trained: Vec<String> = lines.map(|(feature, weight)| format!("{weight} {feature}")).collect();
    if std::env::var_os("UPDATE").is_some() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/src/format/score/weights.txt");
        return std::fs::write(path, trained.join("\n") + "\n").unwrap();
    }
    assert!(include_str!("weights.txt").lines().eq(&trained), "run: UPDATE=1 cargo test -p told-core weights");
}
