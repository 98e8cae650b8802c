//! AT&T text, in the dialects of foma, HFST and OpenFst.

use std::fmt::{self, Write};

use super::{Network, inexpressible, longest_match};
use crate::io::import::{IDENTITY, UNKNOWN, is_flag_diacritic, is_unclear};
use crate::symbol::{Alphabet, StateId, Symbol};
use crate::transducer::{Move, OTHER, Word};
use crate::{Context, Result};

/// Epsilon, in all three tools.
const EPSILON: &str = "@0@";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Tool {
    Foma,
    Hfst,
    OpenFst,
}

impl fmt::Display for Tool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Foma => "foma",
            Self::Hfst => "HFST",
            Self::OpenFst => "OpenFst",
        })
    }
}

impl Tool {
    /// The most bytes of a symbol for which a line still fits the tool's buffer.
    fn longest_symbol(self) -> usize {
        match self {
            Self::Foma => 495,
            Self::Hfst => 110,
            Self::OpenFst => 4000,
        }
    }

    /// A symbol as the tool's files spell it.
    pub(super) fn spell(self, name: &str) -> Result<String> {
        let spelt = match self {
            Self::Hfst => name.replace(' ', "@_SPACE_@").replace('\t', "@_TAB_@"),
            Self::Foma | Self::OpenFst => name.to_owned(),
        };
        let ends_a_field = |c| {
            matches!(c, '\0' | '\t' | '\n' | '\r') || self == Self::Hfst && "\x0b\x0c".contains(c)
        };
        let why = if spelt.contains(ends_a_field) {
            "it holds a control character that would end its column".to_owned()
        } else if spelt.len() > self.longest_symbol() {
            format!("it is longer than {} bytes", self.longest_symbol())
        } else if self.reserves(name) {
            "it has a special meaning there".to_owned()
        } else {
            return Ok(spelt);
        };
        Err(inexpressible(name, self, &why))
    }

    fn reserves(self, name: &str) -> bool {
        let is_special = is_flag_diacritic(name) || name.starts_with("@_") && name.ends_with("_@");
        let hfst_escapes = [EPSILON, "@_SPACE_@", "@_TAB_@", "@_COLON_@"];
        match self {
            Self::OpenFst => name == EPSILON,
            Self::Foma => is_special || name == EPSILON,
            Self::Hfst => is_special || hfst_escapes.iter().any(|text| name.contains(text)),
        }
    }
}

pub(super) fn write(mut network: Network, tool: Tool, context: &Context) -> Result<String> {
    let names = network.alphabet.names().map(|name| tool.spell(name));
    let names: Vec<String> = names.collect::<Result<_>>()?;
    let unread = match tool {
        Tool::OpenFst => Vec::new(),
        Tool::Foma | Tool::Hfst => longest_match::check(&network.without_backoff(), tool, context)?,
    };
    network.flatten(context)?;
    // AT&T text can name a symbol that nothing reads only on an arc that leads nowhere.
    let nowhere = StateId::new(network.graph.state_count());
    let start = &mut network.graph.states[0];
    start.arcs.extend(unread.iter().map(|&it| Move::new(it, Word::from_slice(&[it]), nowhere)));
    // The first line names the start state, so a start that leads nowhere still needs one.
    if start.arcs.is_empty() && start.ending.is_none() {
        return Ok(format!("0\t1\t{EPSILON}\t{EPSILON}\n"));
    }
    let name = |symbol: &Symbol| names.get(symbol.index()).map_or(EPSILON, String::as_str);
    let weight = |probability: Option<f64>| Weight(probability.filter(|_| tool != Tool::Foma));
    let mut text = String::new();
    for (StateId(source), state) in network.graph.numbered() {
        for arc in &state.arcs {
            let (input, output) = match (arc.input, arc.output.first()) {
                (OTHER, Some(&OTHER)) => (IDENTITY, IDENTITY),
                (OTHER, output) => (UNKNOWN, output.map_or(EPSILON, name)),
                (input, output) => (name(&input), output.map_or(EPSILON, name)),
            };
            _ = write!(text, "{source}\t{}\t{input}\t{output}", arc.target.0);
            _ = writeln!(text, "{}", weight(arc.probability));
        }
        if state.ending.is_some() {
            _ = writeln!(text, "{source}{}", weight(state.end_probability));
        }
        context.check()?;
    }
    // An empty arc that leads nowhere shows a reader that numbers and ε are symbols here.
    let is_doubtful = |name: &String| name == "ε" || name.parse::<f64>().is_ok();
    if names.iter().any(is_doubtful) && is_unclear(&text, context)? {
        _ = writeln!(text, "0\t{}\t{EPSILON}\t{EPSILON}", nowhere.0);
    }
    Ok(text)
}

/// A probability as a last column that holds its negative logarithm.
struct Weight(Option<f64>);

impl fmt::Display for Weight {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.map_or(Ok(()), |probability| write!(f, "\t{:.6}", libm::log(probability).abs()))
    }
}

/// OpenFst's table of symbols, which serves for inputs and outputs alike.
pub(super) fn symbol_table(alphabet: &Alphabet) -> String {
    let names = [EPSILON].into_iter().chain(alphabet.names());
    names.enumerate().map(|(number, name)| format!("{name}\t{number}\n")).collect()
}
