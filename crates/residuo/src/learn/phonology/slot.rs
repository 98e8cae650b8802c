//! One position in the order of rules, and what any change made there is worth.
//!
//! The rules before the slot have been applied, and those after it run on whatever it writes. So
//! the gain of a change allows for feeding, bleeding and opacity with no theory of them.

use std::cell::RefCell;

use super::draft::Draft;
use super::judge::Judge;
use super::sample::letter;
use super::set::{GAP, Letter};
use crate::corpus::WordList;
use crate::machine::rules::{Output, Pass, Scratch};
use crate::symbol::Symbol;

pub struct Slot<'a> {
    pub judge: &'a Judge<'a>,
    /// Each word as the earlier rules leave it.
    pub inputs: WordList,
    later: Vec<Pass>,
    /// The misfit of each word when the slot is empty.
    idle: Vec<f32>,
    buffers: RefCell<(Vec<Symbol>, Scratch)>,
}

/// A place where a rule might apply: a letter of a word, or the gap before it.
#[derive(Clone, Copy)]
pub struct Spot {
    pub word: usize,
    pub at: usize,
}

impl<'a> Slot<'a> {
    pub fn new(judge: &'a Judge<'a>, earlier: &[Draft], later: &[Draft]) -> Self {
        let passes = |drafts: &[Draft]| -> Vec<Pass> {
            drafts.iter().map(|draft| draft.pass(judge.book.lettering.size())).collect()
        };
        let (inputs, idle, buffers) = Default::default();
        let mut slot = Self { judge, inputs, later: passes(later), idle, buffers };
        let (earlier, mut word, mut scratch) = (passes(earlier), Vec::new(), Scratch::default());
        for (index, input) in judge.sample.inputs.iter().enumerate() {
            input.clone_into(&mut word);
            earlier.iter().for_each(|pass| _ = pass.apply(&mut word, &mut scratch));
            judge.spend(word.len() * earlier.len());
            slot.inputs.push(&word);
            let misfit = slot.finish(index, &mut word, &mut scratch);
            slot.idle.push(misfit);
        }
        slot
    }

    /// Runs the later rules on a word, and returns its misfit.
    #[inline]
    fn finish(&self, index: usize, word: &mut Vec<Symbol>, scratch: &mut Scratch) -> f32 {
        self.later.iter().for_each(|pass| _ = pass.apply(word, scratch));
        self.judge.spend((word.len() + 2) * (self.later.len() + 2));
        self.judge.misfit(index, word)
    }

    /// The misfit of the sample when the slot is empty.
    pub fn idle_misfit(&self) -> f32 {
        self.idle.iter().sum()
    }

    /// The misfit of the sample with `draft` in the slot.
    pub fn misfit(&self, draft: &Draft) -> f32 {
        let pass = draft.pass(self.judge.book.lettering.size());
        let (word, scratch) = &mut *self.buffers.borrow_mut();
        self.judge.spend(self.inputs.symbols().len());
        let misfit = |(index, input): (usize, &[Symbol])| {
            input.clone_into(word);
            if pass.apply(word, scratch) {
                self.finish(index, word, scratch)
            } else {
                self.idle[index]
            }
        };
        self.inputs.iter().enumerate().map(misfit).sum()
    }

    /// The slot with no rule in it yet, ready for insertions or for other changes.
    pub fn vacant(&self, inserts: bool) -> Trial<'_> {
        let written = vec![0; self.inputs.symbols().len() + self.inputs.len()];
        Trial { slot: self, inserts, outputs: Vec::new(), written, misfits: self.idle.clone() }
    }

    /// The slot with `draft` in it.
    pub fn trial(&self, draft: &Draft) -> Trial<'_> {
        let mut trial = self.vacant(draft.inserts());
        let pass = draft.pass(self.judge.book.lettering.size());
        let (word, scratch) = &mut *self.buffers.borrow_mut();
        self.judge.spend(self.inputs.symbols().len());
        for (index, input) in self.inputs.iter().enumerate() {
            input.clone_into(word);
            let applied = pass.trace(word, scratch, |at, branch| {
                let spot = Spot { word: index, at };
                trial.set(spot, draft.branches[usize::from(branch)].output(trial.target(spot)));
            });
            if applied {
                trial.misfits[index] = self.finish(index, word, scratch);
            }
        }
        trial
    }
}

/// What a rule in a slot does at each spot.
#[derive(Clone)]
pub struct Trial<'a> {
    pub slot: &'a Slot<'a>,
    /// Whether the spots are gaps.
    pub inserts: bool,
    outputs: Vec<Output>,
    /// For each spot, 0 or one more than the position in `outputs` of what is written there.
    written: Vec<u32>,
    misfits: Vec<f32>,
}

impl Trial<'_> {
    /// Every spot, word by word.
    pub fn spots(&self) -> impl Iterator<Item = Spot> {
        self.slot.inputs.iter().enumerate().flat_map(|(word, input)| {
            (0..input.len() + usize::from(self.inserts)).map(move |at| Spot { word, at })
        })
    }

    #[inline]
    pub fn target(&self, spot: Spot) -> Letter {
        if self.inserts { GAP } else { letter(self.slot.inputs[spot.word][spot.at]) }
    }

    /// A number for each spot, below [`Trial::spot_count`].
    #[inline]
    pub fn index(&self, spot: Spot) -> usize {
        self.slot.inputs.start(spot.word) + spot.word + spot.at
    }

    pub fn spot_count(&self) -> usize {
        self.written.len()
    }

    /// What is written at a spot, if the rule applies there.
    #[inline]
    pub fn written(&self, spot: Spot) -> Option<&Output> {
        self.written[self.index(spot)].checked_sub(1).map(|at| &self.outputs[at as usize])
    }

    /// Overrules the rule at one spot. The misfits stay as they were.
    pub fn set(&mut self, spot: Spot, output: Option<&Output>) {
        let index = self.index(spot);
        self.outputs.extend(output.cloned());
        self.written[index] = output.map_or(0, |_| self.outputs.len() as u32);
    }

    pub fn is_right(&self, word: usize) -> bool {
        self.misfits[word] == 0.0
    }

    /// The bits that writing `output` at a spot saves over doing nothing there, while the other
    /// spots stay as they are.
    #[inline]
    pub fn gain(&self, spot: Spot, output: &Output) -> f32 {
        self.misfit_with(spot, None) - self.misfit_with(spot, Some(output))
    }

    #[inline]
    fn misfit_with(&self, spot: Spot, output: Option<&Output>) -> f32 {
        if self.written(spot) == output {
            return self.misfits[spot.word];
        }
        if self.slot.later.is_empty() && self.is_right(spot.word) {
            return self.slot.judge.error_bits(1);
        }
        let (word, scratch) = &mut *self.slot.buffers.borrow_mut();
        self.spell(
            spot.word,
            word,
            |other| if other.at == spot.at { output } else { self.written(other) },
        );
        self.slot.finish(spot.word, word, scratch)
    }

    /// The final output for a word.
    pub fn result(&self, word: usize) -> Vec<Symbol> {
        let mut result = Vec::new();
        self.spell(word, &mut result, |spot| self.written(spot));
        self.slot.finish(word, &mut result, &mut self.slot.buffers.borrow_mut().1);
        result
    }

    #[inline]
    fn spell<'o>(
        &self,
        word: usize,
        to: &mut Vec<Symbol>,
        written: impl Fn(Spot) -> Option<&'o Output>,
    ) {
        let input = &self.slot.inputs[word];
        to.clear();
        for at in 0..input.len() + usize::from(self.inserts) {
            let output = written(Spot { word, at });
            output.into_iter().flatten().for_each(|&item| to.push(item));
            if let Some(&item) = input.get(at).filter(|_| self.inserts || output.is_none()) {
                to.push(item);
            }
        }
    }
}
