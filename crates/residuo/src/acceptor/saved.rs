//! Automata as they stand in a model file.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Dfa, Nfa};
use crate::symbol::{StateId, Symbol};

/// `arcs` has a list of `[symbol, target]` for each state, so a file cannot claim more states than it spells out.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Saved<Arcs> {
    initial: Vec<StateId>,
    accepting: Vec<StateId>,
    arcs: Vec<Arcs>,
}

impl Serialize for Nfa {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let arcs = self.states().map(|state| self.arcs(state)).collect();
        Saved { initial: self.initial().to_vec(), accepting: self.accepting().collect(), arcs }
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Nfa {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let saved = Saved::<Vec<(Symbol, StateId)>>::deserialize(deserializer)?;
        let count = saved.arcs.len();
        let targets = saved.arcs.iter().flatten().map(|arc| &arc.1);
        let mut named = saved.initial.iter().chain(&saved.accepting).chain(targets);
        if let Some(state) = named.find(|state| state.index() >= count) {
            return Err(D::Error::custom(format!("the automaton has no state {}", state.0)));
        }
        let mut accepting = vec![false; count];
        saved.accepting.iter().for_each(|state| accepting[state.index()] = true);
        let transitions = StateId::all(count).zip(saved.arcs).flat_map(|(source, arcs)| {
            arcs.into_iter().map(move |(symbol, target)| (source, symbol, target))
        });
        Ok(Self::new(saved.initial, accepting, transitions.collect()))
    }
}

impl<'de> Deserialize<'de> for Dfa {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_nfa(Nfa::deserialize(deserializer)?)
            .ok_or_else(|| D::Error::custom("the automaton is not deterministic"))
    }
}
