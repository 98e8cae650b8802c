//! The pairs that the search looks at: few, short, and spelt in its own letters.

use std::cmp::Reverse;

use super::set::{Letter, OTHER, Set, spelt};
use super::tuning::PIECES_PER_END;
use crate::align::{Alignment, Edit, Step};
use crate::corpus::{Pairs, WordList};
use crate::segments::letters::Lettering;
use crate::symbol::Symbol;

/// The longest word in a sample, whose distances fit a machine word. A longer pair is cut up.
const LONGEST: usize = 64;
/// The most symbols of either side in one piece, which leaves room to mark its cut ends.
const PIECE: usize = 40;

/// A letter for each symbol of the data, and every letter that a word may have. If there are too
/// many symbols, those that change most often at `positions` come first, and then the commonest.
pub fn lettering(pairs: &Pairs, positions: &[usize]) -> (Lettering, Set) {
    let mut uses = vec![0usize; pairs.alphabet.len()];
    for symbol in pairs.inputs.symbols().iter().chain(pairs.outputs.symbols()) {
        uses[symbol.index()] += 1;
    }
    let mut symbols: Vec<Symbol> =
        pairs.alphabet.symbols().filter(|symbol| uses[symbol.index()] > 0).collect();
    let own = OTHER + 1..=Letter::MAX;
    let is_crowded = symbols.len() > own.len();
    if is_crowded {
        let changes = count_changes(pairs, positions);
        symbols.sort_by_key(|symbol| Reverse((changes[symbol.index()], uses[symbol.index()])));
    }
    let lettering = Lettering::new(symbols, pairs.alphabet.len(), own, OTHER);
    let is_cut = pairs.iter().any(|(input, output)| input.len().max(output.len()) > LONGEST);
    let all = lettering.own().chain((is_crowded || is_cut).then_some(OTHER)).collect();
    (lettering, all)
}

/// Inputs with the outputs that are wanted for them.
#[derive(Clone, Default)]
pub struct PairSample {
    pub inputs: WordList,
    pub wanted: WordList,
}

impl PairSample {
    /// Adds pairs until it has `room` more input symbols, and returns how many it took.
    pub fn extend(
        &mut self,
        pairs: &Pairs,
        positions: &[usize],
        lettering: &Lettering,
        room: usize,
    ) -> usize {
        let full = self.inputs.symbols().len() + room;
        for (taken, &at) in positions.iter().enumerate() {
            if self.inputs.symbols().len() >= full {
                return taken;
            }
            self.add(&pairs.inputs[at], &pairs.outputs[at], lettering);
        }
        positions.len()
    }

    fn add(&mut self, input: &[Symbol], output: &[Symbol], lettering: &Lettering) {
        let pieces = pieces(input, output);
        let last = pieces.len() - 1;
        for (at, (input, output)) in pieces.into_iter().enumerate() {
            if at < PIECES_PER_END || last - at < PIECES_PER_END {
                for (word, list) in [(input, &mut self.inputs), (output, &mut self.wanted)] {
                    let letters = word.iter().map(|&symbol| lettering.letter(symbol));
                    let opening = (at > 0).then_some(OTHER).into_iter();
                    let closing = (at < last).then_some(OTHER);
                    list.push(&Vec::from_iter(opening.chain(letters).chain(closing).map(spelt)));
                }
            }
        }
    }
}

/// Cuts a pair into short ones, where it can in the middle of a stretch that does not change.
fn pieces<'a>(
    mut input: &'a [Symbol],
    mut output: &'a [Symbol],
) -> Vec<(&'a [Symbol], &'a [Symbol])> {
    let mut pieces = Vec::new();
    while input.len().max(output.len()) + usize::from(!pieces.is_empty()) > LONGEST {
        let [from, to] = [input, output].map(|word| &word[..word.len().min(LONGEST)]);
        let steps: Vec<Step> = Alignment::new(from, to).steps().collect();
        let is_calm =
            |&end: &usize| steps[end - 2..end + 2].iter().all(|step| step.edit == Edit::Keep);
        let Step { read, written, .. } = steps[(PIECE / 2..=PIECE).rfind(is_calm).unwrap_or(PIECE)];
        pieces.push((&input[..read], &output[..written]));
        (input, output) = (&input[read..], &output[written..]);
    }
    pieces.push((input, output));
    pieces
}

/// For each symbol, how often an edit reads or writes it.
fn count_changes(pairs: &Pairs, positions: &[usize]) -> Vec<usize> {
    let mut counts = vec![0; pairs.alphabet.len()];
    let cut = |&at: &usize| pieces(&pairs.inputs[at], &pairs.outputs[at]);
    for (input, output) in positions.iter().flat_map(cut) {
        for run in Alignment::new(input, output).runs().filter(|run| !run.is_kept) {
            run.input.iter().chain(run.output).for_each(|symbol| counts[symbol.index()] += 1);
        }
    }
    counts
}
