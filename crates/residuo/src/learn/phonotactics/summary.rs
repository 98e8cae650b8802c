//! Telling the user what was chosen, over what, and how far to rely on it.

use std::f64::consts::LN_2;

use serde_json::json;

use super::candidate::Candidate;
use super::identification::Identification::{Characteristic, Complete};
use super::selection::ModelSelection;
use crate::machine::Machine;
use crate::report::{counted, percent, table, thousands};
use crate::{Report, Result};

/// How many candidates the table shows.
const SHOWN: usize = 5;
const LEGEND: &str =
    "Bits saved are for each word. Merit discounts them for the share of new valid words that a
model rejects, and for patterns that it met only once.";

pub(super) fn summarise(
    selection: &ModelSelection<'_>,
    winner: usize,
    machine: &Machine,
    conflicts: usize,
) -> Result<Report> {
    let ModelSelection { data, false_alarms, candidates, .. } = selection;
    let chosen = &candidates[winner];
    let rate = chosen.rejection_rate(data).unwrap_or(0.0);
    let mut report = Report::default();
    report.say("Chosen", chosen.name.clone() + &reason(chosen, rate, *false_alarms));
    report.say("New words", outlook(rate, chosen.missed.unwrap_or(0), data.held_out()));
    if conflicts > 0 {
        let words = counted(conflicts, "word");
        report
            .say("Labels", format!("{words} labelled both valid and invalid, and taken as valid"));
    }
    report.fact("chosen", chosen.name.as_str());
    report.fact("constrained", !chosen.components.is_empty());
    report.fact("expected_rejected", rate);
    if let Machine::Grammar(grammar) = machine {
        report.append(grammar.gist(data.all.names(), data.context)?);
    }
    rank(selection, winner, &mut report);
    Ok(report)
}

/// What follows the name of the winner, if merit alone did not choose it.
fn reason(chosen: &Candidate, rate: f64, false_alarms: Option<f64>) -> String {
    let is_free = chosen.components.is_empty();
    let reason = match (false_alarms, chosen.identification) {
        (Some(granted), _) if rate > granted => ": no model is expected to reject as few as ",
        (Some(_), _) => ", the tightest that is expected to reject at most ",
        (_, Some(Characteristic)) => ": the data holds a characteristic sample of this language",
        (_, Some(Complete)) => ": the data is every word of this language up to some length",
        _ if is_free => ": the data supports none, as chance explains its gaps",
        _ => "",
    };
    format!("{reason}{}", false_alarms.map(percent).unwrap_or_default())
}

fn outlook(rate: f64, missed: usize, held_out: usize) -> String {
    if held_out == 0 {
        return "next to none will be rejected, as every training word came more than once".into();
    }
    let share = if rate == 0.0 { "few".to_owned() } else { format!("about {} of", percent(rate)) };
    let evidence = format!("{} of {}", thousands(missed), counted(held_out, "distinct word"));
    format!("{share} valid ones will be rejected ({evidence} held out)")
        .replace("about under", "under")
}

/// Lists the winner, the best of the other single models, and the model with no constraint.
fn rank(selection: &ModelSelection<'_>, winner: usize, report: &mut Report) {
    let ModelSelection { data, false_alarms, candidates, .. } = selection;
    let others = |size: usize| {
        (0..candidates.len())
            .filter(move |&at| at != winner && candidates[at].components.len() == size)
    };
    let mut shown: Vec<usize> = [winner].into_iter().chain(others(1)).collect();
    // Those that were cross-validated were the real rivals.
    shown[1..].sort_by_key(|&at| candidates[at].missed.is_none());
    shown.truncate(SHOWN - 1);
    shown.extend(others(0));

    // Adding 0 turns -0 into 0.
    let per_word = |nats: f64| (nats / data.sample.weight() / LN_2 * 100.0).round() / 100.0 + 0.0;
    let mut rows = vec![["Candidate", "Bits saved", "Rejects", "Merit", ""].map(str::to_owned)];
    let mut facts = Vec::new();
    for at in shown {
        let candidate = &candidates[at];
        let bits = per_word(candidate.gain);
        let rate = candidate.rejection_rate(data);
        let merit = rate.map(|_| per_word(candidate.merit(data)));
        let doubt = candidate.doubt.filter(|_| false_alarms.is_none());
        facts.push(json!({
            "name": candidate.name, "bits_saved": bits, "merit": merit,
            "expected_rejected": rate, "distrusted": doubt,
        }));
        let was_passed_over = rate.is_none() && !candidate.components.is_empty();
        let note = match doubt {
            _ if at == winner => "chosen".to_owned(),
            Some(doubt) => format!("distrusted: {doubt}"),
            None if was_passed_over => "could not win".to_owned(),
            None => String::new(),
        };
        let rate = rate.map_or("-".to_owned(), percent);
        let merit = merit.map_or("-".to_owned(), |merit| format!("{merit:.2}"));
        rows.push([candidate.name.clone(), format!("{bits:.2}"), rate, merit, note]);
    }
    report.block(table(&rows) + "\n" + LEGEND);
    report.fact("candidates", facts);
}
