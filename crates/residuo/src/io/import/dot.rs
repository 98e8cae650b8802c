//! Machines drawn in DOT, by the conventions of AALpy, LearnLib and Residuo's own export.
//!
//! An unlabelled edge from a node that nothing enters marks an initial state. In an acceptor,
//! double circles are final. In a Mealy machine, edges are labelled `input/output`. In a Moore
//! machine, nodes are labelled `name|output`, and each step writes the output of the node that it
//! enters. Those two kinds may stop anywhere. `input` and `output` attributes overrule a label.

use rustc_hash::FxHashSet;

use super::dot_syntax::{self, Attributes, Digraph, Edge};
use super::listing::Listing;
use crate::symbol::StateId;
use crate::transducer::Word;
use crate::{Context, Error, Model, Result};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Convention {
    Acceptor,
    Mealy,
    Moore,
    /// A transducer with final states, whose edges have `input` and `output` attributes.
    Transducer,
}

/// Reads an acceptor, or a transducer if it is a Mealy or a Moore machine.
pub fn read_dot(text: &str, context: &Context) -> Result<Model> {
    let digraph = dot_syntax::parse(text, context)?;
    let numbers = state_numbers(&digraph);
    let state = |node: StateId| numbers[node.index()];
    let nodes = digraph.nodes.iter().zip(&numbers);
    let (names, states): (Vec<_>, Vec<_>) =
        nodes.filter_map(|(node, at)| at.and(Some(node))).unzip();
    let (steps, entries): (Vec<&Edge>, Vec<&Edge>) =
        digraph.edges.iter().partition(|edge| state(edge.source).is_some());
    if entries.is_empty() && !states.is_empty() {
        let message = "no state is marked as initial; add an edge such as __start0 -> s0;";
        return Err(Error::data(message));
    }
    let convention = Convention::of(&states, &steps);

    let mut listing = Listing::default();
    listing.writes = convention != Convention::Acceptor;
    let stops_anywhere = matches!(convention, Convention::Mealy | Convention::Moore);
    for (name, node) in names.into_iter().zip(states) {
        let added = listing.add_state(convention.state_name(name, node));
        added.ending = (stops_anywhere || is_final(node)).then(Word::new);
    }
    for start in entries.iter().filter_map(|edge| state(edge.target)) {
        listing.state(start).opening = Some(Word::new());
    }
    let is_greek = |c| ('α'..='ω').contains(&c) && c != 'ε';
    let epsilon_is_a_letter = steps.iter().any(|edge| label(&edge.attributes).contains(is_greek));
    let is_empty = |name: &str| name == "<eps>" || name == "ε" && !epsilon_is_a_letter;
    for edge in steps {
        context.check()?;
        let Some((source, target)) = state(edge.source).zip(state(edge.target)) else { continue };
        let blame = |error: Error| error.on_line(edge.line);
        let is_exact = edge.attributes.input.is_some();
        for pair in convention.pairs(edge, &digraph.nodes[edge.target.index()]).map_err(blame)? {
            let [input, output] =
                pair.each_ref().map(|name| if !is_exact && is_empty(name) { "" } else { name });
            listing.add_arc(source, input, output, target).map_err(blame)?;
        }
    }
    listing.into_model(context)
}

/// The state of each node, but for those that only point at an initial state.
fn state_numbers(digraph: &Digraph) -> Vec<Option<StateId>> {
    let mut is_marker: Vec<bool> =
        digraph.nodes.keys().map(|name| name.starts_with("__start")).collect();
    let is_silent =
        |edge: &Edge| edge.attributes.input.is_none() && label(&edge.attributes).is_empty();
    for edge in digraph.edges.iter().filter(|edge| is_silent(edge)) {
        is_marker[edge.source.index()] = true;
    }
    for edge in &digraph.edges {
        is_marker[edge.target.index()] = false;
        is_marker[edge.source.index()] &= is_silent(edge);
    }
    let mut states = StateId::all(is_marker.len());
    is_marker.into_iter().map(|is_marker| if is_marker { None } else { states.next() }).collect()
}

impl Convention {
    fn of(nodes: &[&Attributes], edges: &[&Edge]) -> Self {
        let has_finals = nodes.iter().any(|node| is_final(node));
        let is_record = |node: &&Attributes| {
            node.shape.as_deref().is_some_and(|shape| shape.ends_with("record"))
        };
        let has_output = |node: &&Attributes| label(node).contains('|');
        // Names would all differ, so labels that repeat are outputs.
        let labels: FxHashSet<&str> = nodes.iter().map(|node| label(node)).collect();
        let labels_are_outputs =
            labels.len() < nodes.len() && !labels.contains("") && !labels.contains("\\N");
        if edges.iter().any(|edge| edge.attributes.output.is_some()) {
            Self::Transducer
        } else if edges.is_empty() || edges.iter().any(|edge| edge.attributes.input.is_some()) {
            Self::Acceptor
        } else if nodes.iter().all(has_output) && (!has_finals || nodes.iter().any(is_record)) {
            Self::Moore
        } else if has_finals {
            Self::Acceptor
        } else if edges.iter().any(|edge| label(&edge.attributes).contains('/')) {
            Self::Mealy
        } else if labels_are_outputs {
            Self::Moore
        } else {
            Self::Acceptor
        }
    }

    /// An acceptor's states go by their labels, which may be couples; others by their nodes' names.
    fn state_name(self, name: &str, node: &Attributes) -> String {
        match label(node) {
            label if self != Self::Acceptor || label.is_empty() || label == "\\N" => unescape(name),
            label => unescape(label).replace('\n', " "),
        }
    }

    /// What an edge reads and writes. It has several arcs if its label has several lines, or an
    /// acceptor's has a list such as `a, b`.
    fn pairs(self, edge: &Edge, target: &Attributes) -> Result<Vec<[String; 2]>> {
        if let Some(input) = &edge.attributes.input {
            let output = edge.attributes.output.as_ref().unwrap_or(input);
            return Ok(vec![[unescape(input), unescape(output)]]);
        }
        let text = unescape(label(&edge.attributes));
        let text = if self == Self::Acceptor { text.replace(", ", "\n") } else { text };
        let mut pairs = Vec::new();
        for item in text.lines().map(str::trim).filter(|item| !item.is_empty()) {
            pairs.push(match (self, item.split_once('/')) {
                (Self::Acceptor, _) => [item.to_owned(), item.to_owned()],
                (Self::Moore, _) => [item.to_owned(), moore_output(target)],
                (_, Some((input, output))) => [input.trim().to_owned(), output.trim().to_owned()],
                (_, None) => {
                    let why = format!("the label {item:.40} is not input/output, as others are");
                    return Err(Error::data(why));
                }
            });
        }
        if pairs.is_empty() {
            let why = "an edge has no label; give it a symbol, or <eps> if it reads nothing";
            return Err(Error::data(why));
        }
        Ok(pairs)
    }
}

fn label(attributes: &Attributes) -> &str {
    attributes.label.as_deref().unwrap_or("").trim()
}

fn is_final(node: &Attributes) -> bool {
    node.shape.as_deref() == Some("doublecircle") || node.peripheries.as_deref() == Some("2")
}

/// The output in `{ name | output }`, or the whole label.
fn moore_output(node: &Attributes) -> String {
    let label = label(node);
    let record = label.strip_prefix('{').and_then(|inner| inner.strip_suffix('}')).unwrap_or(label);
    unescape(record.split_once('|').map_or(record, |fields| fields.1).trim())
}

/// Text as Graphviz would show it.
fn unescape(text: &str) -> String {
    let (mut plain, mut characters) = (String::new(), text.chars());
    while let Some(c) = characters.next() {
        match if c == '\\' { characters.next() } else { None } {
            None => plain.push(c),
            Some('n' | 'l' | 'r') => plain.push('\n'),
            Some('\n') => {}
            Some(escaped) => plain.push(escaped),
        }
    }
    plain
}
