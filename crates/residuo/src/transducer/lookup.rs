//! Running a [`Relation`] on a word, by following all its paths at once.
//!
//! Paths that meet in a state have the same futures, and the relation is a function, so one of them
//! is enough to keep. The time is the length of the word times the states in play.

use super::{Move, OTHER, Relation, output_too_long};
use crate::context::MAX_OUTPUT_LENGTH;
use crate::symbol::{StateId, Symbol};
use crate::{Error, Result};

/// The most steps that are kept for one word, which is under 1 GB.
const MAX_STEPS: usize = 32_000_000;

/// The end of a path.
#[derive(Clone, Copy)]
struct Tip<'a> {
    state: StateId,
    /// Its last move, and the tip that this extends.
    from: Option<(&'a Move, usize)>,
}

/// A relation that is ready to rewrite many words.
pub(crate) struct Lookup<'a> {
    relation: &'a Relation,
    /// How many symbols it names.
    named: usize,
    /// The initial states, and then the states after each symbol.
    tips: Vec<Tip<'a>>,
    initial: usize,
    /// For each state, where its latest tip stands, if that is still there.
    places: Vec<usize>,
    /// How many symbols of the latest word some path has read.
    pub read: usize,
    /// The moves that gave the latest output.
    pub path: Vec<&'a Move>,
}

impl<'a> Lookup<'a> {
    pub fn new(relation: &'a Relation, named: usize) -> Self {
        let starts = relation.openings().into_iter();
        let tips: Vec<_> = starts.map(|(state, _)| Tip { state, from: None }).collect();
        let places = vec![0; relation.state_count()];
        Self { relation, named, initial: tips.len(), tips, places, read: 0, path: Vec::new() }
    }

    /// Replaces `output` by the output for `input`, and says whether there is one.
    pub fn rewrite(&mut self, input: &[Symbol], output: &mut Vec<Symbol>) -> Result<bool> {
        let Some(last) = self.search(input)? else { return Ok(false) };
        let mut tip = last;
        self.path.clear();
        while let Some((step, before)) = tip.from {
            self.path.push(step);
            tip = self.tips[before];
        }
        self.path.reverse();
        output.clear();
        output.extend(self.relation.states[tip.state.index()].opening.iter().flatten());
        for (step, &read) in self.path.iter().zip(input) {
            output.extend(step.output.iter().map(|&it| if it == OTHER { read } else { it }));
            if output.len() > MAX_OUTPUT_LENGTH {
                return Err(output_too_long());
            }
        }
        output.extend(self.relation.ending(last.state).into_iter().flatten());
        Ok(true)
    }

    /// The end of a path that reads the whole word and may stop.
    fn search(&mut self, input: &[Symbol]) -> Result<Option<Tip<'a>>> {
        self.tips.truncate(self.initial);
        self.read = 0;
        let mut latest = 0..self.initial;
        for &symbol in input {
            let symbol = if symbol.index() < self.named { symbol } else { OTHER };
            for before in latest.clone() {
                for step in self.relation.moves_on(self.tips[before].state, symbol) {
                    let place = &mut self.places[step.target.index()];
                    let met = self.tips.get(*place).is_some_and(|tip| tip.state == step.target);
                    if !met || *place < latest.end {
                        *place = self.tips.len();
                        self.tips.push(Tip { state: step.target, from: Some((step, before)) });
                    }
                }
            }
            latest = latest.end..self.tips.len();
            if latest.is_empty() {
                return Ok(None);
            } else if latest.end > MAX_STEPS {
                return Err(Error::limit("steps on the paths of one word", MAX_STEPS));
            }
            self.read += 1;
        }
        Ok(self.tips[latest].iter().copied().find(|tip| self.relation.ending(tip.state).is_some()))
    }
}
