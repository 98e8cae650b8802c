//! Random words of a language.

use super::{Nfa, Transition};
use crate::context::MAX_WORD_LENGTH;
use crate::stats::pick;
use crate::symbol::{StateId, Symbol};

/// How much longer than they need be to pass through any state the words may get by default.
const SLACK: usize = 10;

/// Draws words by picking a length, and walking at random among the arcs that can finish within it.
///
/// Every word up to the longest length can be drawn, but not with equal chances.
pub struct RandomWords {
    /// The moves from each state, nearest to an end first. The last entry holds the initial states.
    moves: Vec<Vec<Move>>,
    longest_needed: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Move {
    /// The fewest symbols that can follow it.
    to_end: usize,
    symbol: Symbol,
    target: StateId,
}

impl RandomWords {
    /// Prepares to draw from an automaton; `None` if it accepts no word.
    pub fn new(nfa: &Nfa) -> Option<Self> {
        let nfa = Some(nfa.trim()).filter(|nfa| nfa.state_count() > 0)?;
        let depths =
            |nfa: &Nfa| Vec::from_iter(nfa.depths().into_iter().flatten().map(|at| at as usize));
        let from_start = depths(&nfa);
        let to_end = depths(&nfa.reverse());
        let entries: Vec<_> = nfa.initial().iter().map(|&state| (Symbol(0), state)).collect();
        let mut moves = Vec::new();
        for arcs in nfa.states().map(|state| nfa.arcs(state)).chain([&entries[..]]) {
            let mut own = Vec::new();
            for &(symbol, target) in arcs {
                own.push(Move { to_end: to_end[target.index()], symbol, target });
            }
            own.sort_unstable();
            moves.push(own);
        }
        let length = |(from, _, to): Transition| from_start[from.index()] + 1 + to_end[to.index()];
        Some(Self { moves, longest_needed: nfa.transitions().map(length).max().unwrap_or(0) })
    }

    /// The length of the shortest word.
    pub fn shortest(&self) -> usize {
        self.moves[self.moves.len() - 1][0].to_end
    }

    /// A longest length that lets words use every transition, and go round loops a few times.
    pub fn usual_longest(&self) -> usize {
        (self.longest_needed + SLACK).min(MAX_WORD_LENGTH).max(self.shortest())
    }

    /// One word of at most `longest` symbols, which is at least [`RandomWords::shortest`].
    pub fn draw(&self, longest: usize, random: &mut fastrand::Rng) -> Vec<Symbol> {
        let length = random.u64(self.shortest() as u64..=longest as u64) as usize;
        let mut moves = &self.moves[self.moves.len() - 1];
        let mut word = Vec::new();
        // The first step picks an initial state. Only a final state can have no move that fits.
        for left in (0..=length).rev() {
            let fitting = moves.partition_point(|next| next.to_end <= left);
            let Some(next) = pick(&moves[..fitting], random) else { break };
            word.extend((left < length).then_some(next.symbol));
            moves = &self.moves[next.target.index()];
        }
        word
    }
}
