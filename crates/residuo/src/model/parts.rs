//! Bringing together a model that reads whole characters and one that reads their parts.

use std::borrow::Cow;

use super::Model;
use crate::acceptor::Nfa;
use crate::corpus::Shape;
use crate::machine::Machine;
use crate::machine::automaton::Automaton;
use crate::symbol::{Alphabet, Symbol};
use crate::text::{Segmentation, Spelling};
use crate::{Context, Error, Result};

impl Model {
    /// How it splits characters into parts, if it does so on either side.
    pub(crate) fn splits_into_parts(&self) -> Option<&Segmentation> {
        [&self.spelling.input, &self.spelling.output].into_iter().find(|how| how.is_in_parts())
    }

    /// Both models, such that a text has the same symbols in each.
    pub(super) fn split_alike<'a>(
        &'a self,
        other: &'a Model,
        context: &Context,
    ) -> Result<[Cow<'a, Model>; 2]> {
        let first = self.split_like(other, context)?;
        let second = other.split_like(self, context)?;
        let clash = |one: &Spelling, other: &Spelling| {
            one.input.is_whole() && other.input.is_in_parts()
                || one.output.is_whole() && other.output.is_in_parts()
        };
        if clash(&first.spelling, &second.spelling) || clash(&second.spelling, &first.spelling) {
            return Err(Error::unsupported(message!(
                "one model reads whole characters and the other reads their parts; learn both with "
                [symbols = "parts"] ", or both with " [symbols = "chars"]
            )));
        }
        Ok([first, second])
    }

    /// The same model over the parts that `other` reads, if it can be put so. Otherwise itself.
    pub(super) fn split_like(&self, other: &Model, context: &Context) -> Result<Cow<'_, Model>> {
        let finer = other.splits_into_parts().filter(|_| self.splits_into_parts().is_none());
        let has_whole = self.spelling.input.is_whole() || self.spelling.output.is_whole();
        let Some(finer) = finer.filter(|_| has_whole) else { return Ok(Cow::Borrowed(self)) };
        let mut parts = Vec::new();
        for name in self.alphabet.names() {
            // A symbol that would join its neighbours has no parts of its own.
            match &finer.split(&format!("a{name}t"))?[..] {
                _ if other.alphabet.get(name).is_some() => parts.push(vec![name.to_owned()]),
                [before, own @ .., after] if before == "a" && after == "t" && !own.is_empty() => {
                    parts.push(own.to_vec())
                }
                _ => return Ok(Cow::Borrowed(self)),
            }
        }
        let mut model = if self.alphabet.names().eq(parts.iter().flatten()) {
            self.clone()
        } else if self.shape() == Shape::Words {
            self.spelled_out(&parts, context)?
        } else {
            return Ok(Cow::Borrowed(self));
        };
        for side in [&mut model.spelling.input, &mut model.spelling.output] {
            if side.is_whole() {
                *side = finer.clone();
            }
        }
        Ok(Cow::Owned(model))
    }

    /// An acceptor in which each symbol has become the chain of its `parts`.
    fn spelled_out(&self, parts: &[Vec<String>], context: &Context) -> Result<Model> {
        let alphabet = Alphabet::of(parts.iter().flatten().map(String::as_str));
        let symbols = |names: &Vec<String>| names.iter().flat_map(|it| alphabet.get(it)).collect();
        let chains: Vec<Vec<Symbol>> = parts.iter().map(symbols).collect();
        let whole = self.to_nfa(context)?;
        // A state is one of the old, and the parts that must be read before it is reached.
        let starts = whole.initial().iter().map(|&state| (state, &[][..]));
        let nfa = Nfa::explore(starts, "splitting symbols", context, |&(state, owed), arcs| {
            if let [next, rest @ ..] = owed {
                arcs.push((*next, (state, rest)));
                return false;
            }
            for &(symbol, target) in whole.arcs(state) {
                let chain = &chains[symbol.index()];
                arcs.push((chain[0], (target, &chain[1..])));
            }
            whole.is_accepting(state)
        })?;
        let machine = Machine::Automaton(Automaton::new(nfa));
        Ok(Model::new(self.origin.clone(), self.spelling.clone(), alphabet, machine))
    }
}
