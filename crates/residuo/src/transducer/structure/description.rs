//! Structures as users write them, such as `isl:2`.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::Structure;
use crate::acceptor::{Dfa, Nfa, symbol_list};
use crate::symbol::{Alphabet, StateId, Symbol};
use crate::{Error, Result};

/// The widest window.
const MAX_K: usize = 64;

/// The acceptor that the option `structure` names, if it names one, with the names of its symbols.
pub type Acceptor<'a> = Option<(&'a Alphabet, &'a Dfa)>;

/// A structure as the option `structure` describes it.
pub enum Description {
    Window { k: usize, tier: Option<Vec<String>> },
    First { tier: Vec<String> },
    Slots,
    Acceptor,
}

impl Description {
    pub fn parse(text: &str) -> Result<Self> {
        let refuse = |message| Error::option("structure", message);
        let window = |digits: &str| match digits.trim().parse() {
            Ok(k @ 1..=MAX_K) => Ok(k),
            _ => Err(refuse(message!(
                "in {text}, K must be a whole number from 1 to the limit of {MAX_K}, "
                "as in isl:2 or tier:2:s,ʃ"
            ))),
        };
        // With a comma added, a list of one symbol is not taken apart into characters.
        let tier = |list: &str| match symbol_list(&format!("{list},")) {
            names if !names.is_empty() => Ok(names),
            _ => Err(refuse(message!(
                "{text} lists no symbols; write them as in tier:2:s,ʃ or first:s,ʃ"
            ))),
        };
        let (kind, rest) = text.split_once(':').unwrap_or((text, ""));
        match kind.to_ascii_lowercase().as_str() {
            "isl" => Ok(Self::Window { k: window(rest)?, tier: None }),
            "tier" => {
                let (digits, list) = rest.split_once(':').unwrap_or((rest, ""));
                Ok(Self::Window { k: window(digits)?, tier: Some(tier(list)?) })
            }
            "first" => Ok(Self::First { tier: tier(rest)? }),
            "slots" if rest.is_empty() => Ok(Self::Slots),
            _ if kind == "re" || text.contains(['.', '/']) => Ok(Self::Acceptor),
            _ => Err(refuse(message!(
                "{text} is not a structure; give isl:K, tier:K:a,b, first:a,b, slots, re:PATTERN, "
                "or a .json, .att or .dot file"
            ))),
        }
    }

    /// The text of the option `structure`, if it names an acceptor.
    pub fn acceptor(text: &str) -> Option<&str> {
        matches!(Self::parse(text), Ok(Self::Acceptor)).then_some(text)
    }

    fn tier(&self) -> &[String] {
        match self {
            Self::Window { tier: Some(tier), .. } | Self::First { tier } => tier,
            _ => &[],
        }
    }

    /// The symbols that the structure itself names.
    pub fn names<'a>(&'a self, acceptor: Acceptor<'a>) -> impl Iterator<Item = &'a str> {
        let of_acceptor = acceptor.into_iter().flat_map(|(alphabet, _)| alphabet.names());
        self.tier().iter().map(String::as_str).chain(of_acceptor)
    }

    /// The symbols of its tier that are not among the inputs. It fails if that is all of them.
    pub fn absent_from(&self, alphabet: &Alphabet, inputs: &[Symbol]) -> Result<Vec<&str>> {
        let is_absent = |name: &&str| {
            alphabet.get(name).is_none_or(|symbol| inputs.binary_search(&symbol).is_err())
        };
        let absent: Vec<&str> = self.tier().iter().map(String::as_str).filter(is_absent).collect();
        if !absent.is_empty() && absent.len() == self.tier().len() {
            let message = message!(
                "no input has the tier's symbols (" (absent.join(", "))
                "); put commas between symbols, and check " [symbols]
            );
            return Err(Error::option("structure", message));
        }
        Ok(absent)
    }

    /// The structure over `alphabet`, which has all of [`Description::names`].
    ///
    /// `slots` holds the positions of the inputs' symbols if the description is `slots`.
    pub fn bind(
        &self,
        alphabet: &Alphabet,
        acceptor: Acceptor<'_>,
        slots: Slots,
    ) -> Result<Structure> {
        let mut on_tier = vec![false; alphabet.len()];
        for symbol in self.tier().iter().filter_map(|name| alphabet.get(name)) {
            on_tier[symbol.index()] = true;
        }
        let automaton = |nfa: Nfa| {
            let dfa = Dfa::from_nfa(nfa).expect("a deterministic automaton");
            Structure::Automaton(dfa.in_canonical_order())
        };
        match (self, acceptor) {
            (Self::Window { k, tier }, _) => {
                Ok(Structure::Window { width: k - 1, tier: tier.is_some().then_some(on_tier) })
            }
            (Self::First { .. }, _) => Ok(Structure::First { tier: on_tier }),
            (Self::Slots, _) => Ok(automaton(slots.into_chain())),
            (Self::Acceptor, Some((names, dfa))) if dfa.start().is_some() => {
                Ok(automaton(dfa.as_nfa().renamed(&names.renaming(alphabet))))
            }
            (Self::Acceptor, _) => Err(Error::option("structure", "the acceptor has no states")),
        }
    }
}

/// Which symbols stand at each position of the inputs, and where inputs end.
#[derive(Default)]
pub struct Slots {
    filled: IndexSet<(u32, Symbol), FxBuildHasher>,
    ends: Vec<bool>,
}

impl Slots {
    /// Adds an input, in the order in which it is read.
    pub fn add(&mut self, input: &[Symbol]) {
        self.filled.extend((0..).zip(input.iter().copied()));
        self.ends.resize(self.ends.len().max(input.len() + 1), false);
        self.ends[input.len()] = true;
    }

    pub fn rename(&mut self, renaming: &[Symbol]) {
        self.filled =
            self.filled.iter().map(|&(slot, symbol)| (slot, renaming[symbol.index()])).collect();
    }

    fn into_chain(mut self) -> Nfa {
        self.ends.resize(self.ends.len().max(1), false);
        let step = |(slot, symbol)| (StateId(slot), symbol, StateId(slot + 1));
        Nfa::new(vec![StateId(0)], self.ends, self.filled.into_iter().map(step).collect())
    }
}
