//! Graphviz's DOT, with one edge for each transition.
//!
//! Labels are for people, and may be ambiguous. The attributes `input` and `output` are exact.

use std::fmt::Write;

use super::{Network, inexpressible};
use crate::symbol::{StateId, Symbol};
use crate::transducer::EPSILON;
use crate::{Context, Result};

/// The last lines of a graph.
pub(super) const START_AT_ZERO: &str = "__start0 [label=\"\", shape=none];\n__start0 -> s0;\n}\n";

pub(super) fn write(mut network: Network, context: &Context) -> Result<String> {
    if let Some(name) = network.alphabet.names().find(|name| name.contains(['\0', '\n', '\r'])) {
        return Err(inexpressible(name, "DOT", "it holds a line break or a null character"));
    }
    let quote = |name: &str| name.replace('\\', r"\\").replace('"', "\\\"");
    let exact: Vec<String> = network.alphabet.names().map(quote).collect();
    // Graphviz expands entities such as &lt; in labels.
    let show =
        |name: &String| if name == " " { "␣".to_owned() } else { name.replace('&', "&amp;") };
    let shown: Vec<String> = exact.iter().map(show).collect();
    let exact = |symbol: Symbol| exact.get(symbol.index()).map_or("", String::as_str);
    let shown = |symbol: Symbol| shown.get(symbol.index()).map_or("ε", String::as_str);

    network.flatten(context)?;
    let mut text = String::from("digraph model {\nrankdir=LR;\n");
    for (StateId(number), state) in network.graph.numbered() {
        let shape = if state.ending.is_some() { "doublecircle" } else { "circle" };
        let ends = probability(state.end_probability);
        _ = writeln!(text, "s{number} [label=\"{number}\", shape={shape}{ends}];");
    }
    for (StateId(source), state) in network.graph.numbered() {
        for arc in &state.arcs {
            let output = arc.output.first().copied().unwrap_or(EPSILON);
            _ = write!(text, "s{source} -> s{} [label=\"{}", arc.target.0, shown(arc.input));
            if network.is_acceptor {
                _ = write!(text, "\", input=\"{}\"", exact(arc.input));
            } else {
                _ = write!(text, " / {}\", input=\"{}\"", shown(output), exact(arc.input));
                _ = write!(text, ", output=\"{}\"", exact(output));
            }
            _ = writeln!(text, "{}];", probability(arc.probability));
        }
        context.check()?;
    }
    Ok(text + START_AT_ZERO)
}

fn probability(value: Option<f64>) -> String {
    value.map_or_else(String::new, |value| format!(", probability={value}"))
}
