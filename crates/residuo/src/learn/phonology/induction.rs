//! Learning rules from any number of pairs, by searching a bounded sample of them.
//!
//! The sample starts as the first pairs of a fixed shuffle. The rules are then run on all the
//! pairs, some that they miss join the sample, and the search goes on. So a rare process is found,
//! and the time for the pairs outside the sample is that of rewriting them a few times.

use std::cmp::Reverse;

use super::archiphonemes::Archiphonemes;
use super::codebook::Codebook;
use super::hypothesis::Hypothesis;
use super::rule_list::RuleList;
use super::sample::PairSample;
use super::scorer::Scorer;
use super::search::{resume, search};
use super::stems;
use super::tuning::{EXAMPLE_LENGTH, MISSED_ROUNDS, MISSED_SYMBOLS, RESUMING_WORK, SAMPLE_SYMBOLS};
use crate::corpus::Pairs;
use crate::machine::Mapping;
use crate::machine::rules::{Deriver, Inventory, Rules, format_1};
use crate::{Context, Result};

/// What all the searches on one set of pairs share.
#[derive(Clone, Copy)]
pub struct Material<'a> {
    pub pairs: &'a Pairs,
    pub inventory: &'a Inventory,
    pub book: &'a Codebook<'a>,
    pub context: &'a Context,
}

/// Rules, with the pairs that they were learned from.
pub struct Induction<'a> {
    material: Material<'a>,
    sample: PairSample,
    rules: Vec<Hypothesis>,
    sampled: Vec<usize>,
    unsampled: Vec<usize>,
    /// The work that is left for resumed searches.
    spare: u64,
}

impl<'a> Induction<'a> {
    /// It has no pairs yet.
    pub fn new(material: Material<'a>) -> Self {
        Self {
            material,
            sample: PairSample::default(),
            rules: Vec::new(),
            sampled: Vec::new(),
            unsampled: Vec::new(),
            spare: RESUMING_WORK,
        }
    }

    /// Learns from the pairs at these positions as well. The search starts from the best of the
    /// present rules and those of `rivals`; a sample so small as to have rivals is also searched anew.
    pub fn learn(&mut self, positions: &[usize], rivals: &[Induction<'_>]) -> Result<()> {
        let Material { pairs, book, context, .. } = self.material;
        let room = SAMPLE_SYMBOLS.saturating_sub(self.sample.inputs.symbols().len());
        let taken = self.sample.extend(pairs, positions, &book.lettering, room);
        self.sampled.extend(&positions[..taken]);
        self.unsampled.extend(&positions[taken..]);
        if taken > 0 {
            let scorer = Scorer::new(book, &self.sample, context);
            let resumed = self.sampled.len() > taken;
            let mut found = Vec::new();
            if resumed {
                let earlier = [&*self].into_iter().chain(rivals);
                let earlier = earlier.map(|one| RuleList::new(&scorer, one.rules.clone()));
                let start = RuleList::cheapest(earlier).expect("its own rules");
                found.push(resume(&scorer, start, self.spare)?);
            }
            if !resumed || !rivals.is_empty() {
                found.push(search(&scorer)?);
            }
            self.rules = RuleList::cheapest(found).expect("a search").rules;
        }
        self.learn_from_misses()
    }

    fn learn_from_misses(&mut self) -> Result<()> {
        let Material { pairs, book, context, .. } = self.material;
        let mut latest = self.rules.clone();
        let mut missed = self.missed(&latest, &self.unsampled)?;
        let mut fewest = missed.len() + self.missed(&latest, &self.sampled)?.len();
        for _ in 0..MISSED_ROUNDS {
            let taken = self.sample.extend(pairs, &missed, &book.lettering, MISSED_SYMBOLS);
            if taken == 0 {
                break;
            }
            let mut joining = missed[..taken].iter().peekable();
            let joins = |at: &mut usize| joining.next_if_eq(&&*at).is_some();
            self.sampled.extend(self.unsampled.extract_if(.., joins));
            let scorer = Scorer::new(book, &self.sample, context);
            let found = resume(&scorer, RuleList::new(&scorer, latest.clone()), self.spare)?.rules;
            self.spare = self.spare.saturating_sub(scorer.work());
            if found == latest {
                break;
            }
            // The sample now overstates what is rare, so all the pairs have the last word. Rules
            // that go too far are not kept, but the pairs that they spoil may set them right.
            latest = found;
            missed = self.missed(&latest, &self.unsampled)?;
            let errors = missed.len() + self.missed(&latest, &self.sampled)?.len();
            if errors < fewest {
                self.rules = latest.clone();
                fewest = errors;
            }
        }
        Ok(())
    }

    fn written(&self, first: Vec<format_1::Rule>, rules: &[Hypothesis]) -> Rules {
        let rules = first
            .into_iter()
            .chain(rules.iter().map(|rule| self.material.book.written(rule).text))
            .collect();
        let Inventory { attested, features, values, .. } = self.material.inventory.clone();
        let inventory =
            format_1::Inventory { attested: attested.unwrap_or_default(), features, values };
        format_1::Rules { rules, inventory }
            .migrate(&self.material.pairs.alphabet)
            .expect("sound rules")
    }

    fn missed(&self, rules: &[Hypothesis], positions: &[usize]) -> Result<Vec<usize>> {
        missed(
            &self.written(Vec::new(), rules),
            self.material.pairs,
            positions,
            self.material.context,
        )
    }

    /// The rules so far, between those for exceptional stems and for defaults. They have no
    /// support or examples yet.
    pub fn rules(&self) -> Rules {
        let scorer = Scorer::new(self.material.book, &self.sample, self.material.context);
        let archiphonemes = Archiphonemes::new(&scorer);
        let mut rules = self.rules.clone();
        rules.extend(archiphonemes.defaults(&rules, &scorer));
        self.written(stems::rules(&rules, archiphonemes.letters(), &scorer), &rules)
    }
}

/// Those of `positions` whose pairs a machine gets wrong.
pub fn missed(
    machine: &dyn Mapping,
    pairs: &Pairs,
    positions: &[usize],
    context: &Context,
) -> Result<Vec<usize>> {
    // Reading the pairs in the order in which they are stored is several times as fast.
    let mut wrong = vec![false; pairs.len()];
    positions.iter().for_each(|&at| wrong[at] = true);
    let mut rewriter = machine.rewriter(&pairs.alphabet);
    let mut output = Vec::new();
    for ((input, wanted), wrong) in pairs.iter().zip(&mut wrong).filter(|(_, asked)| **asked) {
        context.check()?;
        *wrong = rewriter.rewrite(input, &mut output).is_none() || output != wanted;
    }
    Ok(positions.iter().copied().filter(|&at| wrong[at]).collect())
}

/// Gives each rule its count of supporting pairs and an example: a pair to which few other rules
/// apply, that is common, and that is long enough to show the context.
pub fn add_evidence(rules: &mut Rules, pairs: &Pairs, context: &Context) -> Result<()> {
    let known = rules.clone();
    let mut deriver = Deriver::new(&known, &pairs.alphabet);
    let mut best_ranks = vec![None; rules.rules.len()];
    let mut word = Vec::new();
    let mut applied = Vec::new();
    for (at, (input, wanted)) in pairs.iter().enumerate() {
        context.check()?;
        input.clone_into(&mut word);
        applied.clear();
        deriver.derive(&mut word, |position, _| applied.push(position));
        for &position in applied.iter().filter(|_| word == wanted) {
            let rank =
                (applied.len(), Reverse(pairs.counts[at]), input.len().abs_diff(EXAMPLE_LENGTH));
            rules.rules[position].support += 1;
            rules.rules[position].guess = false;
            if best_ranks[position].is_none_or(|best| rank < best) {
                best_ranks[position] = Some(rank);
                rules.rules[position].example = Some(input.to_vec());
            }
        }
    }
    Ok(())
}
