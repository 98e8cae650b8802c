//! Learning rules from any number of pairs, by searching a bounded sample of them.
//!
//! The sample starts as the first pairs of a fixed shuffle. The rules are then run on all the
//! pairs, some that they miss join the sample, and the search goes on. So a rare process is found,
//! and the time for the pairs outside the sample is that of rewriting them a few times.

use super::archiphonemes::Archiphonemes;
use super::codebook::Codebook;
use super::draft::Draft;
use super::judge::Judge;
use super::sample::Sample;
use super::search::{cheapest, priced, resume, search};
use super::stems;
use crate::corpus::Pairs;
use crate::machine::Mapping;
use crate::machine::rules::{Deriver, Inventory, Rules};
use crate::{Context, Result};

/// How many input symbols a sample starts with.
pub const SAMPLE_SYMBOLS: usize = 20_000;
/// How many input symbols of missed pairs join it at a time.
const MISSED_SYMBOLS: usize = 3_000;
/// The work that all the searches after the first may do together.
const RESUMING_BUDGET: u64 = 1_000_000_000;
/// How many times missed pairs join it, while that helps.
const ROUNDS: usize = 4;

/// What all the searches on one set of pairs share.
#[derive(Clone, Copy)]
pub struct Material<'a> {
    pub pairs: &'a Pairs,
    pub inventory: &'a Inventory,
    pub book: &'a Codebook<'a>,
    pub context: &'a Context,
}

/// Rules, with the pairs that they were learned from.
pub struct Study<'a> {
    material: Material<'a>,
    sample: Sample,
    drafts: Vec<Draft>,
    sampled: Vec<usize>,
    unsampled: Vec<usize>,
    /// The work that is left for resumed searches.
    spare: u64,
}

impl<'a> Study<'a> {
    /// A study of no pairs yet.
    pub fn new(material: Material<'a>) -> Self {
        let (sample, drafts, sampled, unsampled) = Default::default();
        Self { material, sample, drafts, sampled, unsampled, spare: RESUMING_BUDGET }
    }

    /// Learns from the pairs at these positions as well. The search starts from the best of the
    /// present rules and those of `rivals`; a sample so small as to have rivals is also searched anew.
    pub fn learn(&mut self, positions: &[usize], rivals: &[Study<'_>]) -> Result<()> {
        let Material { pairs, book, context, .. } = self.material;
        let room = SAMPLE_SYMBOLS.saturating_sub(self.sample.inputs.symbols().len());
        let taken = self.sample.extend(pairs, positions, book.lettering, room);
        self.sampled.extend(&positions[..taken]);
        self.unsampled.extend(&positions[taken..]);
        if taken > 0 {
            let judge = Judge::new(book, &self.sample);
            let resumed = self.sampled.len() > taken;
            let mut found = Vec::new();
            if resumed {
                let earlier = [&*self]
                    .into_iter()
                    .chain(rivals)
                    .map(|study| priced(&judge, study.drafts.clone()));
                found.push(resume(
                    &judge,
                    cheapest(earlier).expect("this study"),
                    self.spare,
                    context,
                )?);
            }
            if !resumed || !rivals.is_empty() {
                found.push(search(&judge, context)?);
            }
            self.drafts = cheapest(found).expect("a search").drafts;
        }
        self.learn_from_misses()
    }

    fn learn_from_misses(&mut self) -> Result<()> {
        let Material { pairs, book, context, .. } = self.material;
        let mut latest = self.drafts.clone();
        let mut missed = self.missed(&latest, &self.unsampled)?;
        let mut fewest = missed.len() + self.missed(&latest, &self.sampled)?.len();
        for _ in 0..ROUNDS {
            let taken = self.sample.extend(pairs, &missed, book.lettering, MISSED_SYMBOLS);
            if taken == 0 {
                break;
            }
            let mut joining = missed[..taken].iter().peekable();
            let joins = |at: &mut usize| joining.next_if_eq(&&*at).is_some();
            self.sampled.extend(self.unsampled.extract_if(.., joins));
            let judge = Judge::new(book, &self.sample);
            let found = resume(&judge, priced(&judge, latest.clone()), self.spare, context)?.drafts;
            self.spare = self.spare.saturating_sub(judge.work());
            if found == latest {
                break;
            }
            // The sample now overstates what is rare, so all the pairs have the last word. Rules
            // that go too far are not kept, but the pairs that they spoil may set them right.
            latest = found;
            missed = self.missed(&latest, &self.unsampled)?;
            let errors = missed.len() + self.missed(&latest, &self.sampled)?.len();
            if errors < fewest {
                (self.drafts, fewest) = (latest.clone(), errors);
            }
        }
        Ok(())
    }

    fn written(&self, drafts: &[Draft]) -> Rules {
        let rules = drafts.iter().map(|draft| self.material.book.rule(draft).0).collect();
        Rules { rules, inventory: self.material.inventory.clone() }
    }

    fn missed(&self, drafts: &[Draft], positions: &[usize]) -> Result<Vec<usize>> {
        missed(&self.written(drafts), self.material.pairs, positions, self.material.context)
    }

    /// The rules so far, between those for exceptional stems and for defaults. They have no
    /// support or examples yet.
    pub fn rules(&self) -> Rules {
        let judge = Judge::new(self.material.book, &self.sample);
        let (archiphonemes, mut drafts) = (Archiphonemes::new(&judge), self.drafts.clone());
        drafts.extend(archiphonemes.defaults(&drafts, &judge));
        let mut rules = self.written(&drafts);
        rules.rules.splice(..0, stems::rules(&drafts, &archiphonemes, &judge));
        rules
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
    let (mut rewriter, mut output) = (machine.rewriter(&pairs.alphabet), Vec::new());
    for ((input, wanted), wrong) in pairs.iter().zip(&mut wrong).filter(|(_, asked)| **asked) {
        context.check()?;
        *wrong = rewriter.rewrite(input, &mut output).is_none() || output != wanted;
    }
    Ok(positions.iter().copied().filter(|&at| wrong[at]).collect())
}

/// Gives each rule its count of supporting pairs and an example: a pair to which few other rules
/// apply, that is common, and that is long enough to show the context.
pub fn add_evidence(rules: &mut Rules, pairs: &Pairs, context: &Context) -> Result<()> {
    const CLEAR_LENGTH: usize = 6;
    let mut evidence = vec![(0, None); rules.rules.len()];
    let mut deriver = Deriver::new(rules, &pairs.alphabet);
    let (mut word, mut applied) = (Vec::new(), Vec::new());
    for (at, (input, wanted)) in pairs.iter().enumerate() {
        context.check()?;
        input.clone_into(&mut word);
        applied.clear();
        deriver.derive(&mut word, |position, _| applied.push(position));
        for &position in applied.iter().filter(|_| word == wanted) {
            let rarity = std::cmp::Reverse(pairs.counts[at]);
            let rank = (applied.len(), rarity, input.len().abs_diff(CLEAR_LENGTH), at);
            let (support, example) = &mut evidence[position];
            (*support, *example) = (*support + 1, Some(rank.min(example.unwrap_or(rank))));
        }
    }
    for (rule, (support, example)) in rules.rules.iter_mut().zip(evidence) {
        rule.support = support;
        rule.example = example.map(|(.., at)| pairs.inputs[at].to_vec());
    }
    Ok(())
}
