//! The answer to a textbook's question about some phones: where each stands, and what follows.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;

use crate::Report;
use crate::machine::allophones::Allophones;
use crate::report::{listed, table};
use crate::symbol::Symbol;
use crate::text::Names;

/// How many environments of a phone, and minimal pairs of two, the summary lists.
const ENVIRONMENTS_LISTED: usize = 16;
const PAIRS_LISTED: usize = 3;
/// The longest word that is searched for minimal pairs.
const LONGEST: usize = 200;

/// The neighbours of a phone; `None` is the edge of the word.
type Neighbours = [Option<Symbol>; 2];

/// A phone, with a word that has it.
type Occurrence<'a> = (Symbol, &'a [Symbol]);

/// The environments of the `phones`, their minimal pairs, and the verdict on each two of them.
pub fn report(phones: &[Symbol], analysis: &Allophones, names: Names<'_>) -> Report {
    let mut report = Report::default();
    if phones.is_empty() {
        return report;
    }
    let mut environments: BTreeMap<Symbol, BTreeSet<Neighbours>> = BTreeMap::new();
    let mut frames: BTreeMap<[&[Symbol]; 2], Vec<Occurrence<'_>>> = BTreeMap::new();
    for word in analysis.words.iter() {
        for (at, &phone) in word.iter().enumerate().filter(|(_, phone)| phones.contains(phone)) {
            let (before, after) = (&word[..at], &word[at + 1..]);
            environments
                .entry(phone)
                .or_default()
                .insert([before.last().copied(), after.first().copied()]);
            if word.len() <= LONGEST {
                frames.entry([before, after]).or_default().push((phone, word));
            }
        }
    }
    let write = |neighbours: &Neighbours| {
        neighbours.map(|it| it.map_or("#".to_owned(), |it| names.item(it))).join("_")
    };
    let bracketed = |phone: Symbol| format!("[{}]", names.item(phone));
    let row = |phone: &Symbol| {
        [
            bracketed(*phone),
            listed(environments[phone].iter().map(write), "  ", ENVIRONMENTS_LISTED),
        ]
    };
    report.say("Found in", table(&Vec::from_iter(phones.iter().map(row))));
    let fact = |phone: &Symbol| {
        (
            names.alphabet.name(*phone).to_owned(),
            json!(Vec::from_iter(environments[phone].iter().map(write))),
        )
    };
    report.fact("environments", serde_json::Map::from_iter(phones.iter().map(fact)));

    let mut all_pairs = Vec::new();
    let mut verdicts = Vec::new();
    for (position, &one) in phones.iter().enumerate() {
        for &other in &phones[position + 1..] {
            let word_with = |words: &[Occurrence<'_>], phone| {
                words.iter().find(|(own, _)| *own == phone).map(|(_, word)| names.input(word))
            };
            let pair = |words: &Vec<_>| Some([word_with(words, one)?, word_with(words, other)?]);
            let pairs = Vec::from_iter(frames.values().filter_map(pair));
            let shared =
                Vec::from_iter(environments[&one].intersection(&environments[&other]).map(write));
            let phoneme = analysis.phoneme(one);
            let has_partner =
                |phone| analysis.phonemes.iter().any(|it| it.phones().any(|own| own == phone));
            let verdict = if phoneme == analysis.phoneme(other) {
                format!(
                    "are in complementary distribution, as allophones of /{}/",
                    names.item(phoneme)
                )
            } else if !pairs.is_empty() {
                format!(
                    "contrast: {}",
                    listed(pairs.iter().map(|it| it.join(" ~ ")), ", ", PAIRS_LISTED)
                )
            } else if has_partner(one) && has_partner(other) {
                continue;
            } else if !shared.is_empty() {
                format!(
                    "seem to contrast, as both stand in {}",
                    listed(&shared, ", ", PAIRS_LISTED)
                )
            } else {
                "share no environment, but no short rule tells them apart; more words may decide"
                    .to_owned()
            };
            verdicts.push(format!("{} and {} {verdict}", bracketed(one), bracketed(other)));
            all_pairs.extend(pairs);
        }
    }
    let minimal = listed(all_pairs.iter().map(|it| it.join(" ~ ")), ", ", ENVIRONMENTS_LISTED);
    report.say("Minimal", if all_pairs.is_empty() { "no pairs" } else { &minimal }.to_owned());
    report.fact("minimal_pairs", Vec::from_iter(all_pairs.into_iter().map(Vec::from)));
    report.say("Verdict", verdicts.join("\n"));
    report
}
