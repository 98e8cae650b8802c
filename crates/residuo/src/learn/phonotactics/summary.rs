//! Telling the user what was chosen, over what, and how far to rely on it.

use serde_json::{Value, json};

use super::candidate::Candidate;
use super::contest::Contest;
use super::proof::Proof;
use crate::machine::Machine;
use crate::report::{counted, percent, table, thousands};
use crate::{Report, Result};

/// How many candidates the table shows.
const SHOWN: usize = 5;
const LEGEND: &str =
    "Bits saved are for each word. Merit discounts them for the share of new valid words that a
model rejects, and for patterns that it met only once.";

pub(super) fn summarise(
    contest: &Contest<'_>,
    winner: usize,
    machine: &Machine,
    conflicts: usize,
) -> Result<Report> {
    let (study, chosen, mut report) =
        (contest.study, &contest.candidates[winner], Report::default());
    let name = chosen.name(&contest.parts);
    let rate = chosen.rejection_rate(study).unwrap_or(0.0);
    let why = reason(chosen, rate, contest);
    report.say("Chosen", format!("{name}{why}"));
    report.say("New words", outlook(rate, chosen, contest));
    if conflicts > 0 {
        report.say(
            "Labels",
            format!(
                "{} labelled both valid and invalid, and taken as valid",
                counted(conflicts, "word")
            ),
        );
    }
    report.fact("chosen", name);
    report.fact("constrained", !chosen.parts.is_empty());
    report.fact("expected_rejected", rate);
    if let Machine::Grammar(grammar) = machine {
        report.append(grammar.gist(study.all.names(), study.context)?);
    }
    report.append(ranking(contest, winner));
    Ok(report)
}

/// What follows the name of the winner, if merit alone did not choose it.
fn reason(chosen: &Candidate, rate: f64, contest: &Contest<'_>) -> String {
    if let Some(granted) = contest.false_alarms {
        let claim = if rate > granted {
            ": no model is expected to reject as few as"
        } else {
            ", the tightest that is expected to reject at most"
        };
        return format!("{claim} {}", percent(granted));
    }
    let reason = match chosen.proof(&contest.parts) {
        Some(Proof::Characteristic) => ": the data holds a characteristic sample of this language",
        Some(Proof::Complete) => ": the data is every word of this language up to some length",
        None if chosen.parts.is_empty() => ": the data supports none, as chance explains its gaps",
        None => "",
    };
    reason.to_owned()
}

fn outlook(rate: f64, chosen: &Candidate, contest: &Contest<'_>) -> String {
    let (missed, held_out) =
        (chosen.missed.as_ref().map_or(0, |missed| missed.len()), contest.study.held_out());
    let evidence =
        format!("{} of {} held out", thousands(missed), counted(held_out, "distinct word"));
    match (missed, held_out) {
        (_, 0) => {
            "next to none will be rejected, as every training word came more than once".to_owned()
        }
        _ if rate == 0.0 => format!("few valid ones will be rejected ({evidence})"),
        _ => format!("about {} of valid ones will be rejected ({evidence})", percent(rate))
            .replace("about under", "under"),
    }
}

/// The winner, the best of the other single models, and the model with no constraint.
fn ranking(contest: &Contest<'_>, winner: usize) -> Report {
    let Contest { study, parts, candidates, .. } = contest;
    let others = |size: usize| {
        (0..candidates.len()).filter(move |&at| at != winner && candidates[at].parts.len() == size)
    };
    let mut shown: Vec<usize> = [winner].into_iter().chain(others(1)).collect();
    // Those that were tried out were the real rivals.
    shown[1..].sort_by_key(|&at| candidates[at].missed.is_none());
    shown.truncate(SHOWN - 1);
    shown.extend(others(0));
    let mut rows = vec![["Candidate", "Bits saved", "Rejects", "Merit", ""].map(str::to_owned)];
    let mut facts: Vec<Value> = Vec::new();
    for (at, candidate) in shown.into_iter().map(|at| (at, &candidates[at])) {
        let per_word = |nats: f64| {
            (nats / study.chosen.sample.weight() / std::f64::consts::LN_2 * 100.0).round() / 100.0
                + 0.0
        };
        let bits = per_word(candidate.gain());
        let (name, rate) = (candidate.name(parts), candidate.rejection_rate(study));
        let doubt = candidate.doubt(parts).filter(|_| contest.false_alarms.is_none());
        let merit = rate.map(|_| per_word(candidate.merit(parts, study)));
        facts.push(json!({"name": name, "bits_saved": bits, "merit": merit, "expected_rejected": rate, "distrusted": doubt}));
        let note = match doubt {
            _ if at == winner => "chosen".to_owned(),
            Some(doubt) => format!("distrusted: {doubt}"),
            None if rate.is_none() && !candidate.parts.is_empty() => "could not win".to_owned(),
            None => String::new(),
        };
        let [rate, merit] = [rate.map(percent), merit.map(|merit| format!("{merit:.2}"))]
            .map(|cell| cell.unwrap_or("-".to_owned()));
        rows.push([name, format!("{bits:.2}"), rate, merit, note]);
    }
    let mut report = Report::default();
    report.block(table(&rows) + "\n" + LEGEND);
    report.fact("candidates", facts);
    report
}
