//! Holding finished rules up to the pairs: which they miss, and which bear each rule out.

use std::cmp::Reverse;

use super::hypothesis::Hypothesis;
use super::pass::{Pass, Scratch};
use super::scorer::Scorer;
use super::tuning::EXAMPLE_LENGTH;
use crate::corpus::Pairs;
use crate::machine::Rewriter;
use crate::machine::rules::{Deriver, Rate, Rule, Rules, Syllables};
use crate::{Context, Result};

/// Hypotheses as rules. An optional one gets the rate at which it applies in the sample.
pub fn written(hypotheses: &[Hypothesis], scorer: &Scorer<'_>) -> Rules {
    let book = scorer.book;
    let mut rules: Vec<Rule> = hypotheses.iter().map(|rule| book.written(rule)).collect();
    if hypotheses.iter().any(|rule| rule.is_optional) {
        let mut words = Vec::from_iter(scorer.sample.pairs.iter().map(|pair| pair.input.clone()));
        for (hypothesis, rule) in hypotheses.iter().zip(&mut rules) {
            let pass = Pass::new(hypothesis, book);
            let (mut applied, mut choices) = (0.0, 0.0);
            for (word, pair) in words.iter_mut().zip(&scorer.sample.pairs) {
                let mut scratch = Scratch::default();
                pass.trace(word, &pair.wanted, &mut scratch, |_, _| applied += pair.count as f64);
                choices += scratch.choices as f64 * pair.count as f64;
            }
            if hypothesis.is_optional {
                rule.rate = Some(Rate::of(applied / choices.max(1.0)));
            }
        }
    }
    let mut inventory = book.symbols.inventory.clone();
    if matches!(inventory.syllables, Syllables::Onsets(_))
        && !rules.iter().any(Rule::needs_syllables)
    {
        inventory.syllables = Syllables::default();
    }
    Rules { rules, inventory }
}

/// Those of `positions` whose outputs the rules cannot give.
pub fn missed(
    rules: &Rules,
    pairs: &Pairs,
    positions: &[usize],
    context: &Context,
) -> Result<Vec<usize>> {
    // Reading the pairs in the order in which they are stored is several times as fast.
    let mut wrong = vec![false; pairs.len()];
    positions.iter().for_each(|&at| wrong[at] = true);
    let mut deriver = Deriver::new(rules, &pairs.alphabet);
    let varies = rules.has_optional();
    let mut output = Vec::new();
    for ((input, wanted), wrong) in pairs.iter().zip(&mut wrong).filter(|(_, asked)| **asked) {
        context.check()?;
        *wrong = deriver.rewrite(input, &mut output).is_none() || output != wanted;
        if *wrong && varies {
            *wrong =
                deriver.variants(input)?.outputs.iter().all(|variant| variant.output != wanted);
        }
    }
    Ok(positions.iter().copied().filter(|&at| wrong[at]).collect())
}

/// Gives each rule its count of supporting pairs and an example: a pair to which few other rules
/// apply, that is common, and that is long enough to show the context.
pub fn add(rules: &mut Rules, pairs: &Pairs, context: &Context) -> Result<()> {
    let known = rules.clone();
    let mut deriver = Deriver::new(&known, &pairs.alphabet);
    let varies = known.has_optional();
    let mut obligatory = known.clone();
    obligatory.rules.iter_mut().for_each(|rule| rule.rate = None);
    let mut insistent = Deriver::new(if varies { &obligatory } else { &known }, &pairs.alphabet);
    let mut best_ranks = vec![None; rules.rules.len()];
    let mut word = Vec::new();
    let mut applied = Vec::new();
    for (at, (input, wanted)) in pairs.iter().enumerate() {
        context.check()?;
        input.clone_into(&mut word);
        applied.clear();
        if pairs.is_variant(at) && !varies {
            continue;
        }
        deriver.derive(&mut word, |position, _| applied.push(position));
        if word != wanted && varies {
            // The pair may show the optional rules at work.
            input.clone_into(&mut word);
            applied.clear();
            insistent.derive(&mut word, |position, _| applied.push(position));
        }
        for &position in applied.iter().filter(|_| word == wanted) {
            let rank =
                (applied.len(), Reverse(pairs.counts[at]), input.len().abs_diff(EXAMPLE_LENGTH));
            let rule = &mut rules.rules[position];
            rule.support += 1;
            rule.guess = false;
            if best_ranks[position].is_none_or(|best| rank < best) {
                best_ranks[position] = Some(rank);
                rule.example = Some(input.to_vec());
            }
        }
    }
    Ok(())
}
