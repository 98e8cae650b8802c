//! Pairs that rules do not suit, such as morphemes spelt out or one script turned into another.

use super::holdout::{Estimate, Split};
use super::study::missed;
use crate::corpus::Pairs;
use crate::learn::Learned;
use crate::learn::fill::Fill;
use crate::machine::Role;
use crate::symbol::common_prefix;
use crate::{Context, Error, Result};

/// The structures that are tried, simplest first.
const STRUCTURES: [&str; 3] = ["isl:1", "slots", "isl:2"];
/// How many symbols of the pairs a structure is tried on.
const TRIAL_SYMBOLS: usize = 20_000;
/// A large alphabet gets a longer trial, with so many uses of each symbol on average.
const USES: usize = 20;

/// A transducer over a plain structure, if one makes clearly fewer errors than `rules` estimates.
pub fn better_than(
    rules: Estimate,
    pairs: &Pairs,
    splits: &[Split],
    context: &Context,
) -> Result<Option<(Learned, Estimate)>> {
    if !follows_prefixes(pairs) {
        return Ok(None);
    }
    let (mut best, mut limit) = (None, rules.wrong() * 3 / 4);
    for structure in STRUCTURES {
        let fill = Fill { structure: structure.to_owned(), ..Fill::default() };
        let mut wrong = errors(&fill, pairs, &splits[0], context)?;
        if 2 * wrong > splits[0].tested.len() {
            continue;
        }
        for split in &splits[1..] {
            wrong += errors(&fill, pairs, split, context)?;
        }
        if wrong <= limit {
            best = Some((fill, wrong));
            let Some(fewer) = wrong.checked_sub(1) else { break };
            limit = fewer * 3 / 4;
        }
    }
    let Some((fill, wrong)) = best else { return Ok(None) };
    let Some(mut learned) = filled(&fill, pairs, context)? else { return Ok(None) };
    let choice = format!("fill --structure {}, which predicts better than rules", fill.structure);
    learned.report.say("Chosen", choice);
    Ok(Some((learned, Estimate::new(pairs, splits, wrong))))
}

/// Whether outputs begin more alike when their inputs do, as under any of the structures. It spares
/// a long search on pairs that have none.
fn follows_prefixes(pairs: &Pairs) -> bool {
    let shared = |apart: usize| -> usize {
        let with_other = |at: usize| {
            common_prefix(&pairs.outputs[at], &pairs.outputs[(at + apart) % pairs.len()])
        };
        (0..pairs.len()).map(with_other).sum()
    };
    2 * shared(1) > 2 * shared(pairs.len() / 2) + pairs.len()
}

fn errors(fill: &Fill, pairs: &Pairs, split: &Split, context: &Context) -> Result<usize> {
    let mut symbols = 0;
    let has_room = |&at: &usize| {
        symbols += pairs.inputs[at].len() + pairs.outputs[at].len();
        symbols <= TRIAL_SYMBOLS.max(USES * pairs.alphabet.len())
    };
    let mut training: Vec<usize> = split.training.iter().copied().take_while(has_room).collect();
    training.sort_unstable();
    let learned = filled(fill, &pairs.select(&training), context)?;
    match learned.as_ref().map(|learned| learned.machine.role()) {
        Some(Role::Mapping(machine)) => Ok(missed(machine, pairs, &split.tested, context)?.len()),
        _ => Ok(split.tested.len()),
    }
}

/// What `fill` learns; `None` if the structure cannot be used for these pairs.
fn filled(fill: &Fill, pairs: &Pairs, context: &Context) -> Result<Option<Learned>> {
    match fill.learn_pairs(pairs, None, context) {
        Err(Error::Interrupted) => Err(Error::Interrupted),
        result => Ok(result.ok()),
    }
}
