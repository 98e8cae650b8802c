//! From a word to its likeliest outputs.

use serde::{Deserialize, Serialize};

use super::beam::{Beam, Reader};
use super::network::Network;
use super::ngrams::Ngrams;
use super::steps::{Step, Steps, UNKNOWN, Unit};
use super::units::Reading;
use super::viterbi::Candidate;
use crate::corpus::WordList;
use crate::symbol::Symbol;

/// Networks that read from the left, and as many that read from the right.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ensemble {
    pub forward: Vec<Network>,
    pub backward: Vec<Network>,
    /// How much the n-grams count, beside the mean of the networks.
    pub ngram_weight: f32,
}

/// The n-grams of some entries: from the left, and also from the right if networks will need that.
#[derive(Clone, Debug)]
pub struct Counted {
    pub forward: Ngrams,
    backward: Option<Ngrams>,
}

impl Counted {
    pub fn new(steps: &Steps, paths: &WordList, order: usize, both_ways: bool) -> Self {
        let backward =
            || Ngrams::count(steps, paths.iter().map(|it| it.iter().rev().copied()), order);
        let forward = Ngrams::count(steps, paths.iter().map(|it| it.iter().copied()), order);
        Self { forward, backward: both_ways.then(backward) }
    }
}

/// An output, with the cheapest path that writes it.
#[derive(Clone, Debug)]
pub struct Proposal {
    pub output: Vec<Symbol>,
    pub path: Vec<Step>,
    pub cost: f32,
}

#[derive(Clone, Copy)]
pub struct Decoder<'a> {
    pub steps: &'a Steps,
    pub counted: &'a Counted,
    pub ensemble: Option<&'a Ensemble>,
}

impl Decoder<'_> {
    /// The outputs that a beam finds, cheapest first. There is at least one.
    pub fn propose(&self, input: &[Symbol], reading: &Reading, beam: Beam) -> Vec<Proposal> {
        let mut candidates = match (self.ensemble, &self.counted.backward) {
            (Some(ensemble), Some(backward)) => {
                self.both_ways(ensemble, backward, &reading.units, beam)
            }
            _ => self.by_ngrams(&reading.units, beam),
        };
        candidates.sort_by(|one, other| one.cost.total_cmp(&other.cost));
        let mut proposals: Vec<Proposal> = Vec::new();
        for candidate in candidates {
            let proposal = self.written(input, reading, candidate);
            if proposals.iter().all(|earlier| earlier.output != proposal.output) {
                proposals.push(proposal);
            }
        }
        proposals
    }

    /// The first output that [`Decoder::propose`] would give.
    pub fn best(&self, input: &[Symbol], reading: &Reading, beam: Beam) -> Proposal {
        match self.ensemble {
            Some(_) => self.propose(input, reading, beam).swap_remove(0),
            None => self.written(input, reading, self.counted.forward.best_path(&reading.units)),
        }
    }

    /// The very cheapest path, and those that a beam finds, at their cost in the exported machine.
    fn by_ngrams(&self, word: &[Unit], beam: Beam) -> Vec<Candidate> {
        let ngrams = &self.counted.forward;
        let reader = Reader { steps: self.steps, ngrams, ngram_weight: 1.0, networks: &[] };
        let mut candidates = vec![ngrams.best_path(word)];
        for Candidate { path, .. } in reader.search(word, beam) {
            candidates.push(Candidate { cost: ngrams.cost(word, &path), path });
        }
        candidates
    }

    /// Each direction proposes paths, and each path costs what both make of it.
    fn both_ways(
        &self,
        ensemble: &Ensemble,
        from_right: &Ngrams,
        word: &[Unit],
        beam: Beam,
    ) -> Vec<Candidate> {
        let Self { steps, counted, .. } = *self;
        let ngram_weight = ensemble.ngram_weight;
        let forward =
            Reader { steps, ngrams: &counted.forward, ngram_weight, networks: &ensemble.forward };
        let backward = Reader { ngrams: from_right, networks: &ensemble.backward, ..forward };
        let mirrored = reversed(word);
        let by_forward = forward.search(word, beam);
        let by_backward = backward.search(&mirrored, beam);
        let mut candidates = with_other_direction(&by_forward, &by_backward, backward, &mirrored);
        for found in with_other_direction(&by_backward, &by_forward, forward, word) {
            candidates.push(Candidate { path: reversed(&found.path), cost: found.cost });
        }
        candidates
    }

    fn written(&self, input: &[Symbol], reading: &Reading, candidate: Candidate) -> Proposal {
        let Candidate { path, cost } = candidate;
        let mut output = Vec::new();
        for (at, &step) in path.iter().enumerate() {
            let source = reading.sources[at];
            if step != UNKNOWN {
                output.extend_from_slice(self.steps.chunk(step));
            } else if reading.sources[..at].last() != Some(&source) {
                output.push(input[source]);
            }
        }
        Proposal { output, path, cost }
    }
}

/// The paths that one direction found, with the costs that the `other` gives them added.
fn with_other_direction(
    own: &[Candidate],
    others: &[Candidate],
    other: Reader<'_>,
    its_word: &[Unit],
) -> Vec<Candidate> {
    let mut candidates = own.to_vec();
    let mut unscored = Vec::new();
    let mut paths = Vec::new();
    for candidate in &mut candidates {
        let path = reversed(&candidate.path);
        match others.iter().find(|it| it.path == path) {
            Some(same) => candidate.cost += same.cost,
            None => {
                unscored.push(candidate);
                paths.push(path);
            }
        }
    }
    for (candidate, cost) in unscored.into_iter().zip(other.costs(its_word, &paths)) {
        candidate.cost += cost;
    }
    candidates
}

fn reversed(word: &[Symbol]) -> Vec<Symbol> {
    word.iter().rev().copied().collect()
}
