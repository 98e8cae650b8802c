//! The data cost of some rules, which is that of correcting their output, and the work done so far.

use std::cell::{Cell, RefCell};

use super::codebook::Codebook;
use super::sample::PairSample;
use super::set::letter;
use super::tuning::{EDIT_BITS, WORD_BITS};
use crate::Context;
use crate::align::Myers;
use crate::symbol::{Symbol, common_prefix};

pub struct Scorer<'a> {
    pub book: &'a Codebook<'a>,
    pub sample: &'a PairSample,
    pub context: &'a Context,
    /// A whole number, so that sums of data costs are exact.
    letter_bits: f32,
    work: Cell<u64>,
    myers: RefCell<Myers>,
}

impl<'a> Scorer<'a> {
    pub fn new(book: &'a Codebook<'a>, sample: &'a PairSample, context: &'a Context) -> Self {
        let letter_bits = book.letter_bits.round();
        Self { book, sample, context, letter_bits, work: Cell::new(0), myers: RefCell::default() }
    }

    /// Counts work, in units of about one letter read.
    #[inline]
    pub fn spend(&self, work: usize) {
        self.work.set(self.work.get() + work as u64);
    }

    pub fn work(&self) -> u64 {
        self.work.get()
    }

    /// The cost of a word that is so many edits from the right one.
    #[inline]
    pub fn error_bits(&self, edits: usize) -> f32 {
        if edits == 0 { 0.0 } else { WORD_BITS + (EDIT_BITS + self.letter_bits) * edits as f32 }
    }

    /// The cost of giving `output` for the sample's word at `index`.
    #[inline]
    pub fn data_cost(&self, index: usize, output: &[Symbol]) -> f32 {
        let wanted = &self.sample.wanted[index];
        let length = wanted.len().saturating_sub(1);
        let start = common_prefix(output, wanted);
        let ends = output[start..].iter().rev().zip(wanted[start..].iter().rev());
        let end = ends.take_while(|(one, other)| one == other).count();
        let output = &output[start..output.len() - end];
        let wanted = &wanted[start..wanted.len() - end];
        let edits = self.myers.borrow_mut().distance(output, wanted, letter);
        // A word that is far off is spelt out instead, so coming a little nearer by chance gains nothing.
        self.error_bits(edits).min(self.error_bits(1) + self.letter_bits * length as f32)
    }
}
