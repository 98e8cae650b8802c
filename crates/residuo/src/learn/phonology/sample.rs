//! The pairs that the search looks at: few, short, and spelt in its own letters.

use std::cmp::Reverse;

use super::set::{LETTERS, Letter, OTHER, Set};
use crate::align::{Alignment, Edit, Step};
use crate::corpus::{Pairs, WordList};
use crate::symbol::Symbol;

/// The longest word in a sample. A longer pair is cut into pieces.
pub const LONGEST: usize = 64;
/// The most symbols of either side in one piece, which leaves room to mark its cut ends.
const PIECE: usize = 40;
/// The most pieces that are taken from each end of one pair.
const PIECES: usize = 250;

/// Which symbols have letters of their own.
pub struct Lettering {
    /// The letter of each symbol.
    letters: Vec<Letter>,
    /// The symbol of each letter after [`OTHER`].
    symbols: Vec<Symbol>,
    /// Every letter that a word may have.
    pub all: Set,
}

impl Lettering {
    /// Gives a letter to each symbol of the data. If there are too many, the ones that change most
    /// often in the pairs at `positions` come first, and then the commonest.
    pub fn new(pairs: &Pairs, positions: &[usize]) -> Self {
        let mut uses = vec![(0usize, 0usize); pairs.alphabet.len()];
        for symbol in pairs.inputs.symbols().iter().chain(pairs.outputs.symbols()) {
            uses[symbol.index()].1 += 1;
        }
        let mut symbols: Vec<Symbol> =
            pairs.alphabet.symbols().filter(|symbol| uses[symbol.index()].1 > 0).collect();
        let room = LETTERS - usize::from(OTHER) - 1;
        let crowded = symbols.len() > room;
        if crowded {
            for &at in positions {
                changed_symbols(&pairs.inputs[at], &pairs.outputs[at], |symbol| {
                    uses[symbol.index()].0 += 1;
                });
            }
            symbols.sort_by_key(|symbol| Reverse(uses[symbol.index()]));
            symbols.truncate(room);
            symbols.sort_unstable();
        }
        let mut letters = vec![OTHER; pairs.alphabet.len()];
        for (symbol, letter) in symbols.iter().zip(OTHER + 1..=Letter::MAX) {
            letters[symbol.index()] = letter;
        }
        let all: Set = symbols.iter().map(|symbol| letters[symbol.index()]).collect();
        let cut = pairs.iter().any(|(input, output)| input.len().max(output.len()) > LONGEST);
        Self { letters, symbols, all: if crowded || cut { all.with(OTHER) } else { all } }
    }

    /// One more than the last letter.
    pub fn size(&self) -> usize {
        self.symbols.len() + usize::from(OTHER) + 1
    }

    pub fn letter(&self, symbol: Symbol) -> Letter {
        self.letters[symbol.index()]
    }

    /// The symbol of a letter that stands for just one.
    pub fn symbol(&self, letter: Letter) -> Option<Symbol> {
        Some(self.symbols[usize::from(letter.checked_sub(OTHER + 1)?)])
    }
}

/// A letter as an item of a word.
#[inline]
pub fn spelt(letter: Letter) -> Symbol {
    Symbol(u32::from(letter))
}

/// The letter that an item of a sample's word is.
#[inline]
pub fn letter(item: Symbol) -> Letter {
    item.0 as Letter
}

/// Inputs with the outputs that are wanted for them.
#[derive(Clone, Default)]
pub struct Sample {
    pub inputs: WordList,
    pub wanted: WordList,
}

impl Sample {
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
            if at < PIECES || last - at < PIECES {
                let spell = |word: &[Symbol]| -> Vec<Symbol> {
                    let letters = word.iter().map(|&symbol| lettering.letter(symbol));
                    let (opening, closing) =
                        ((at > 0).then_some(OTHER), (at < last).then_some(OTHER));
                    opening.into_iter().chain(letters).chain(closing).map(spelt).collect()
                };
                self.inputs.push(&spell(input));
                self.wanted.push(&spell(output));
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
        let alignment = Alignment::new(
            &input[..input.len().min(LONGEST)],
            &output[..output.len().min(LONGEST)],
        );
        let steps: Vec<Step> = alignment.steps().collect();
        let is_calm =
            |&end: &usize| steps[end - 2..end + 2].iter().all(|step| step.edit == Edit::Keep);
        let Step { read, written, .. } = steps[(PIECE / 2..=PIECE).rfind(is_calm).unwrap_or(PIECE)];
        pieces.push((&input[..read], &output[..written]));
        (input, output) = (&input[read..], &output[written..]);
    }
    pieces.push((input, output));
    pieces
}

fn changed_symbols(input: &[Symbol], output: &[Symbol], mut visit: impl FnMut(Symbol)) {
    for (input, output) in pieces(input, output) {
        for run in Alignment::new(input, output).runs().filter(|run| !run.is_kept) {
            run.input.iter().chain(run.output).copied().for_each(&mut visit);
        }
    }
}
