//! One position in the order of rules, and what any change made there is worth.
//!
//! The rules before the slot have been applied, and those after it run on whatever it writes. So
//! the gain of a change allows for feeding, bleeding and opacity with no theory of them.

use std::cell::RefCell;

use super::hypothesis::Hypothesis;
use super::pass::{Output, Pass, Scratch};
use super::scorer::Scorer;
use super::set::{GAP, Letter, letter};
use crate::corpus::WordList;
use crate::symbol::Symbol;

pub struct Slot<'a> {
    pub scorer: &'a Scorer<'a>,
    /// Each word as the earlier rules leave it.
    pub inputs: WordList,
    later: Vec<Pass>,
    /// The data cost of each word when the slot is empty.
    idle: Vec<f32>,
    buffers: RefCell<Buffers>,
}

#[derive(Default)]
struct Buffers {
    word: Vec<Symbol>,
    scratch: Scratch,
}

/// A place where a rule might apply: a letter of a word, or the gap before it.
#[derive(Clone, Copy)]
pub struct Spot {
    pub word: usize,
    pub at: usize,
}

impl<'a> Slot<'a> {
    pub fn new(scorer: &'a Scorer<'a>, earlier: &[Hypothesis], later: &[Hypothesis]) -> Self {
        let pass = |rule: &Hypothesis| rule.pass(scorer.book);
        let earlier: Vec<Pass> = earlier.iter().map(pass).collect();
        let later = later.iter().map(pass).collect();
        let inputs = WordList::default();
        let mut slot =
            Self { scorer, inputs, later, idle: Vec::new(), buffers: RefCell::default() };
        let Buffers { mut word, mut scratch } = Buffers::default();
        for (index, input) in scorer.sample.inputs.iter().enumerate() {
            input.clone_into(&mut word);
            earlier.iter().for_each(|pass| _ = pass.apply(&mut word, &mut scratch));
            scorer.spend(word.len() * earlier.len());
            slot.inputs.push(&word);
            let data_cost = slot.finish(index, &mut word, &mut scratch);
            slot.idle.push(data_cost);
        }
        slot
    }

    /// Runs the later rules on a word, and returns its data cost.
    #[inline]
    fn finish(&self, index: usize, word: &mut Vec<Symbol>, scratch: &mut Scratch) -> f32 {
        self.later.iter().for_each(|pass| _ = pass.apply(word, scratch));
        self.scorer.spend((word.len() + 2) * (self.later.len() + 2));
        self.scorer.data_cost(index, word)
    }

    /// The data cost of the sample when the slot is empty.
    pub fn idle_data_cost(&self) -> f32 {
        self.idle.iter().sum()
    }

    /// The cost of `rule`, and the data cost with it in the slot.
    pub fn price(&self, rule: &Hypothesis) -> f32 {
        self.scorer.book.bits(rule) + self.data_cost(rule)
    }

    /// The data cost of the sample with `rule` in the slot.
    pub fn data_cost(&self, rule: &Hypothesis) -> f32 {
        let pass = rule.pass(self.scorer.book);
        let Buffers { word, scratch } = &mut *self.buffers.borrow_mut();
        self.scorer.spend(self.inputs.symbols().len());
        let data_cost = |(index, input): (usize, &[Symbol])| {
            input.clone_into(word);
            let is_changed = pass.apply(word, scratch);
            if is_changed { self.finish(index, word, scratch) } else { self.idle[index] }
        };
        self.inputs.iter().enumerate().map(data_cost).sum()
    }

    /// The slot with no rule in it yet, ready for insertions or for other changes.
    pub fn vacant(&self, inserts: bool) -> Trial<'_> {
        let written = vec![0; self.inputs.symbols().len() + self.inputs.len()];
        Trial { slot: self, inserts, outputs: Vec::new(), written, data_costs: self.idle.clone() }
    }

    /// The slot with `rule` in it.
    pub fn trial(&self, rule: &Hypothesis) -> Trial<'_> {
        let mut trial = self.vacant(rule.inserts());
        let pass = rule.pass(self.scorer.book);
        let Buffers { word, scratch } = &mut *self.buffers.borrow_mut();
        self.scorer.spend(self.inputs.symbols().len());
        for (index, input) in self.inputs.iter().enumerate() {
            input.clone_into(word);
            let applied = pass.trace(word, scratch, |at, branch| {
                let spot = Spot { word: index, at };
                trial.set(spot, rule.branches[usize::from(branch)].output(trial.target(spot)));
            });
            if applied {
                trial.data_costs[index] = self.finish(index, word, scratch);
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
    data_costs: Vec<f32>,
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

    /// A number for each spot.
    #[inline]
    pub fn index(&self, spot: Spot) -> usize {
        self.slot.inputs.start(spot.word) + spot.word + spot.at
    }

    /// What is written at a spot, if the rule applies there.
    #[inline]
    pub fn written(&self, spot: Spot) -> Option<&Output> {
        self.written[self.index(spot)].checked_sub(1).map(|at| &self.outputs[at as usize])
    }

    /// Overrules the rule at one spot. The data costs stay as they were.
    pub fn set(&mut self, spot: Spot, output: Option<&Output>) {
        let index = self.index(spot);
        self.outputs.extend(output.cloned());
        self.written[index] = output.map_or(0, |_| self.outputs.len() as u32);
    }

    pub fn is_right(&self, word: usize) -> bool {
        self.data_costs[word] == 0.0
    }

    /// The bits that writing `output` at a spot saves over doing nothing there, while the other
    /// spots stay as they are.
    #[inline]
    pub fn gain(&self, spot: Spot, output: &Output) -> f32 {
        self.data_cost_with(spot, None) - self.data_cost_with(spot, Some(output))
    }

    #[inline]
    fn data_cost_with(&self, spot: Spot, output: Option<&Output>) -> f32 {
        if self.written(spot) == output {
            return self.data_costs[spot.word];
        }
        if self.slot.later.is_empty() && self.is_right(spot.word) {
            return self.slot.scorer.error_bits(1);
        }
        let Buffers { word, scratch } = &mut *self.slot.buffers.borrow_mut();
        let written = |other: Spot| if other.at == spot.at { output } else { self.written(other) };
        self.spell(spot.word, word, written);
        self.slot.finish(spot.word, word, scratch)
    }

    /// The final output for a word.
    pub fn result(&self, word: usize) -> Vec<Symbol> {
        let mut result = Vec::new();
        self.spell(word, &mut result, |spot| self.written(spot));
        self.slot.finish(word, &mut result, &mut self.slot.buffers.borrow_mut().scratch);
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
