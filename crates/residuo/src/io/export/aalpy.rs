//! The DOT that AALpy loads: a DFA for an acceptor, and a Mealy machine for a transducer.
//!
//! AALpy reads lines with regular expressions and undoes no escapes, so labels are written for
//! that reader even where Graphviz would not take them.

use std::fmt::Write;

use super::{Network, inexpressible};
use crate::corpus::Shape;
use crate::error::within_limits;
use crate::transducer::{Direction, Move, Relation, Transducer};
use crate::{Context, Error, Model, Result};

/// How many more states than it has a transducer may grow while it is made deterministic.
const SPARE_STATES: usize = 10_000;

pub(super) fn write(model: &Model, context: &Context) -> Result<String> {
    // AALpy fails on a missing transition instead of rejecting the word.
    let network = match model.shape() {
        Shape::Words => Network::complete(model, context)?,
        _ => Network::new(model, mealy_machine(model, context)?),
    };
    let mut text = String::from("digraph model {\n");
    for (number, state) in network.states().iter().enumerate() {
        let accepts = network.is_acceptor && state.ending.is_some();
        let shape = if accepts { "doublecircle" } else { "circle" };
        _ = writeln!(text, "s{number} [label=\"s{number}\", shape={shape}];");
    }
    for (source, state) in network.states().iter().enumerate() {
        for arc in &state.arcs {
            _ = writeln!(text, "s{source} -> s{} [label={}];", arc.target.0, label(arc, &network)?);
        }
        context.check()?;
    }
    Ok(text + super::dot::START_AT_ZERO)
}

/// A transducer's function as a machine that writes only when it reads, and may stop anywhere.
fn mealy_machine(model: &Model, context: &Context) -> Result<Relation> {
    let symbols: Vec<_> = model.alphabet.symbols().collect();
    let is_mealy = |machine: &Transducer| {
        let ends_silently =
            |state| machine.ending(state).is_some_and(|end| machine.output(end.output).is_empty());
        machine.direction() == Direction::LeftToRight
            && machine.opening().is_empty()
            && machine.states().all(ends_silently)
    };
    // Determinising any other function may never end, so it gets little room.
    let relation = model.to_relation(context)?;
    let room = context.with_max_states(SPARE_STATES + relation.state_count());
    let deterministic = within_limits(relation.to_transducer(&room))?;
    let minimal = deterministic.map(|machine| machine.minimal(&symbols, context)).transpose()?;
    let Some(machine) = minimal.filter(is_mealy) else {
        return Err(Error::unsupported(message!(
            "AALpy's Mealy machines write each output as its input is read, and this transducer \
             must wait for later symbols or the end of the word; use " [format = "dot"] ", foma, hfst or openfst"
        )));
    };
    Relation::identity(&machine.input_symbols()).then(&machine, context)
}

fn label(arc: &Move, network: &Network) -> Result<String> {
    let input = network.alphabet.name(arc.input);
    let mut label = checked(input)?.to_owned();
    if !network.is_acceptor {
        if input.contains('/') {
            return Err(inexpressible(input, "AALpy", "a slash ends the input of a label"));
        }
        let output: Vec<&str> =
            arc.output.iter().map(|&symbol| network.alphabet.name(symbol)).collect();
        _ = write!(label, "/{}", checked(&output.join(network.spelling.output.joiner()))?);
    }
    // AALpy takes one pair of braces off a label, and reads one without quotes up to a delimiter.
    let is_delimiter = |c: char| c.is_whitespace() || c.is_control() || c == ']' || c == ',';
    match (label.contains('"'), label.starts_with('{') && label.ends_with('}')) {
        (false, false) => Ok(format!("\"{label}\"")),
        (false, true) => Ok(format!("\"{{{label}}}\"")),
        (true, _) if !label.contains(is_delimiter) => Ok(format!("{{{label}}}")),
        (true, _) => Err(inexpressible(&label, "AALpy", "it has no escape for a quote")),
    }
}

/// The text, if AALpy would keep it, or read it as the number that it spells.
fn checked(text: &str) -> Result<&str> {
    let is_plain_number =
        text.bytes().all(|byte| byte.is_ascii_digit()) && (text == "0" || !text.starts_with('0'));
    if text.contains(['\n', '\r']) || text.contains("__start0 ->") {
        Err(inexpressible(text, "AALpy", "it would break the line that holds it"))
    } else if text.chars().all(char::is_numeric) && !is_plain_number {
        Err(inexpressible(text, "AALpy", "it would be read as a number that is spelt otherwise"))
    } else {
        Ok(text)
    }
}
