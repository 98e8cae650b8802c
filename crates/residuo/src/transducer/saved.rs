//! A transducer in a model file.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{Builder, Direction, Support, Transducer, Word};
use crate::symbol::{StateId, Symbol};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Saved {
    direction: Direction,
    opening: Word,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    barred: Vec<Symbol>,
    states: Vec<State>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct State {
    #[serde(skip_serializing_if = "String::is_empty")]
    label: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    arcs: Vec<(Symbol, Word, StateId)>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    guessed_arcs: Vec<(Symbol, Word, StateId)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ending: Option<Word>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    guessed_ending: bool,
    /// What is written, whether the symbol is copied, and the target.
    #[serde(skip_serializing_if = "Option::is_none")]
    fallback: Option<(Word, bool, StateId)>,
}

impl Serialize for Transducer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let word = |span| Word::from_slice(self.output(span));
        let mut states = Vec::new();
        for state in self.states() {
            let mut saved = State { label: self.label(state).to_owned(), ..State::default() };
            for arc in self.arcs(state) {
                let is_guess = arc.support == Support::Guessed;
                let list = if is_guess { &mut saved.guessed_arcs } else { &mut saved.arcs };
                list.push((arc.input, word(arc.output), arc.target));
            }
            if let Some(ending) = self.ending(state) {
                saved.ending = Some(word(ending.output));
                saved.guessed_ending = ending.support == Support::Guessed;
            }
            saved.fallback = self.fallback(state).map(|it| (word(it.output), it.copies, it.target));
            states.push(saved);
        }
        let opening = word(self.opening);
        let barred = self.barred.clone();
        Saved { direction: self.direction, opening, barred, states }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Transducer {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let saved = Saved::deserialize(deserializer)?;
        let mut builder = Builder::new(saved.direction);
        builder.set_opening(&saved.opening);
        builder.bar_from_fallbacks(saved.barred);
        for state in saved.states {
            let source = builder.add_state(state.label);
            for (input, output, target) in state.arcs {
                builder.add_arc(source, input, &output, target, Support::Attested);
            }
            for (input, output, target) in state.guessed_arcs {
                builder.add_arc(source, input, &output, target, Support::Guessed);
            }
            let support = if state.guessed_ending { Support::Guessed } else { Support::Attested };
            if let Some(output) = state.ending {
                builder.set_ending(source, &output, support);
            }
            if let Some((output, copies, target)) = state.fallback {
                builder.set_fallback(source, &output, copies, target);
            }
        }
        let machine = builder.finish();
        machine.check_states().map_err(de::Error::custom)?;
        Ok(machine)
    }
}

impl Transducer {
    /// Says so if the machine uses a symbol past the first `count`.
    pub(crate) fn check_symbols(&self, count: usize) -> Result<(), String> {
        let inputs = self.arcs.iter().map(|arc| &arc.input);
        let mut symbols = inputs.chain(&self.pool).chain(&self.barred);
        let Some(symbol) = symbols.find(|symbol| symbol.index() >= count) else { return Ok(()) };
        Err(format!("a transducer uses symbol {}, which is not listed", symbol.0))
    }

    fn check_states(&self) -> Result<(), &'static str> {
        let fallbacks = self.fallbacks.iter().flatten().map(|fallback| fallback.target);
        let mut targets = self.arcs.iter().map(|arc| arc.target).chain(fallbacks);
        if targets.any(|target| target.index() >= self.state_count()) {
            return Err("a transition leads to a state that is not listed");
        }
        if !self.states().all(|state| self.arcs(state).is_sorted_by(|a, b| a.input < b.input)) {
            return Err("a state has two arcs for one symbol");
        }
        let mut first_reached_from = vec![None; self.state_count()];
        for origin in self.states() {
            let mut next = Some(origin);
            while let Some(state) = next {
                match first_reached_from[state.index()] {
                    Some(earlier) if earlier == origin => return Err("its fallbacks form a cycle"),
                    Some(_) => break,
                    None => first_reached_from[state.index()] = Some(origin),
                }
                next = self.fallback(state).filter(|it| !it.copies).map(|it| it.target);
            }
        }
        Ok(())
    }
}
