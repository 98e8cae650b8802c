//! BiRFSA languages, their representative couples, and their subclasses.

use super::least_words::LeastWords;
use super::table::HankelMatrix;
use super::{CanonicalRfsa, Residuals, SmallerDfa};
use crate::acceptor::{Nfa, Order, OrderSearch, SymbolClasses};
use crate::symbol::Symbol;
use crate::text::Names;
use crate::{Budget, Result};

/// The couple `[u, v]` that names a state: a word that leads to it, and one that it accepts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Couple {
    /// The word `u`.
    pub prefix: Vec<Symbol>,
    /// The word `v`.
    pub suffix: Vec<Symbol>,
}

impl Couple {
    /// The most states of an automaton that are given names.
    pub const MOST_NAMED: usize = 10_000;

    /// The name of the state with this prefix and suffix: `[ε, ba]`.
    pub fn name(prefix: &[Symbol], suffix: &[Symbol], names: Names<'_>) -> String {
        let spell =
            |word: &[Symbol]| if word.is_empty() { "ε".to_owned() } else { names.quote(word) };
        format!("[{}, {}]", spell(prefix), spell(suffix))
    }
}

/// The canonical RFSA of a biRFSA language.
#[derive(Clone, Debug)]
pub struct BiRfsa {
    pub(super) forward: CanonicalRfsa,
    /// That of the reversed language, with the same states.
    backward: CanonicalRfsa,
}

impl BiRfsa {
    /// The canonical RFSA, if the language is a biRFSA language (proposition 6).
    pub fn of(smaller: &SmallerDfa, budget: &mut Budget) -> Result<Option<Self>> {
        let rfsa = Residuals::of(&smaller.dfa, budget)?.canonical_rfsa(budget.context())?;
        let reverse = rfsa.reverse();
        if !smaller.is_bideterministic() && !rfsa.is_birfsa(&reverse, budget)? {
            return Ok(None);
        }
        let (forward, backward) = if smaller.reversed { (reverse, rfsa) } else { (rfsa, reverse) };
        Ok(Some(Self { forward, backward }))
    }

    /// The canonical RFSA.
    pub fn rfsa(&self) -> &CanonicalRfsa {
        &self.forward
    }

    /// Whether no prime residual is inside another.
    pub fn is_biseparable(&self) -> bool {
        self.forward.below.iter().all(|below| below.len() == 1)
    }

    /// The representative couple of each state (definition 13).
    pub fn couples(&self, order: &Order, budget: &mut Budget) -> Result<Vec<Couple>> {
        let prefixes = self.forward.characteristic_words(Some(order), budget)?.into_iter();
        let suffixes = self.backward.characteristic_words(Some(order), budget)?.into_iter();
        let couple = |(prefix, mut suffix): (_, Vec<_>)| {
            suffix.reverse();
            Couple { prefix, suffix }
        };
        Ok(prefixes.zip(suffixes).map(couple).collect())
    }

    /// Whether the language is ordered for this order of the alphabet (definition 19).
    pub fn is_ordered(&self, order: &Order, budget: &mut Budget) -> Result<bool> {
        Ok(self.is_bideterministic()
            || LeastWords::new(&self.forward).are_characteristic(order, budget)?
                && LeastWords::new(&self.backward).are_characteristic(order, budget)?)
    }

    /// An order of the `symbols` symbols for which the language is ordered, if it is weakly ordered.
    pub fn find_order(&self, symbols: usize, budget: &mut Budget) -> Result<Option<Order>> {
        let natural = Order::natural(symbols);
        if self.is_ordered(&natural, budget)? {
            return Ok(Some(natural));
        }
        if !self.shortest_words_can_be_characteristic(budget)? {
            return Ok(None);
        }
        // Symbols that the automaton treats alike may as well stand together.
        let classes = SymbolClasses::of(&self.forward.nfa);
        let nfa = classes.compress(&self.forward.nfa);
        let forward = CanonicalRfsa { nfa, below: self.forward.below.clone() };
        let compressed = Self { backward: forward.reverse(), forward };
        let mut search = OrderSearch::new(classes.count());
        while let Some(order) = search.advance(budget)? {
            budget.spend(self.forward.nfa.state_count())?;
            if compressed.is_ordered(order, budget)? {
                let used =
                    order.symbols().iter().flat_map(|&class| classes.members(class)).copied();
                let unused = Symbol::all(symbols).filter(|&symbol| classes.class(symbol).is_none());
                return Ok(Some(Order::of(used.chain(unused).collect())));
            }
        }
        Ok(None)
    }

    /// The least k for which the language is k-characteristic (definition 14).
    ///
    /// It needs every residual on both sides, so unlike the other questions it determinises twice.
    pub fn least_k(&self, budget: &mut Budget) -> Result<usize> {
        if self.is_bideterministic() {
            return Ok(0);
        }
        let nfa: &Nfa = &self.forward.nfa;
        HankelMatrix::of(&SymbolClasses::of(nfa).compress(nfa), budget)?.least_k(budget)
    }

    fn is_bideterministic(&self) -> bool {
        self.forward.nfa.is_deterministic() && self.backward.nfa.is_deterministic()
    }

    /// Whether each state has a characteristic word among its shortest, which no order can change.
    fn shortest_words_can_be_characteristic(&self, budget: &mut Budget) -> Result<bool> {
        for side in [&self.forward, &self.backward] {
            let words = side.characteristic_words(None, budget)?.into_iter();
            if !words.map(|word| Some(word.len() as u32)).eq(side.nfa.depths()) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
