//! Machines drawn in DOT, by the conventions of AALpy, LearnLib, FlexFringe and Residuo's own export.
//!
//! An unlabelled edge from a node that nothing enters marks an initial state. In an acceptor,
//! double circles are final. In a Mealy machine, edges are labelled `input/output`. In a Moore
//! machine, nodes are labelled `name|output` or `name / output`, and each step writes the output of
//! the node that it enters. Those two kinds may stop anywhere. `input` and `output` attributes
//! overrule a label.

use rustc_hash::FxHashSet;

use super::att::is_other_greek;
use super::dot_syntax::{self, Attributes, Digraph, Edge};
use super::dot_text::{expand_entities, items, unescape};
use super::listing::{Label, Listing};
use crate::symbol::StateId;
use crate::transducer::Word;
use crate::{Context, Error, Model, Result};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Convention {
    Acceptor,
    /// An acceptor whose nodes count the traces of each type that end in them. Those of type 1 are
    /// the valid ones if it has types, and otherwise all are.
    FlexFringe {
        has_types: bool,
    },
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
    let convention = Convention::of(&states, &steps)?;

    let mut listing = Listing::default();
    listing.writes = !matches!(convention, Convention::Acceptor | Convention::FlexFringe { .. });
    for (name, node) in names.into_iter().zip(states) {
        let added = listing.add_state(convention.state_name(name, node));
        added.ending = convention.may_end(node).then(Word::new);
    }
    for start in entries.iter().filter_map(|edge| state(edge.target)) {
        listing.state(start).opening = Some(Word::new());
    }
    let is_greek = steps.iter().any(|edge| label(&edge.attributes).contains(is_other_greek));
    for edge in steps {
        context.check()?;
        let Some((source, target)) = state(edge.source).zip(state(edge.target)) else { continue };
        let blame = |error: Error| error.on_line(edge.line);
        let is_exact = edge.attributes.input.is_some();
        for pair in convention.pairs(edge, &digraph.nodes[edge.target.index()]).map_err(blame)? {
            let labels = pair.each_ref().map(|name| match name.as_str() {
                "" => Label::Empty,
                "<eps>" if !is_exact => Label::Empty,
                "ε" | "ϵ" if !is_exact && !is_greek => Label::Empty,
                name => Label::Named(name),
            });
            listing.add_arc(source, labels, target).map_err(blame)?;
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
    fn of(nodes: &[&Attributes], edges: &[&Edge]) -> Result<Self> {
        let has_finals = nodes.iter().any(|node| is_final(node));
        let all_hold = |mark: &str| nodes.iter().all(|node| label(node).contains(mark));
        let is_record = |node: &&Attributes| node.shape.iter().any(|it| it.ends_with("record"));
        let has_probability = |edge: &&Edge| {
            let last = label(&edge.attributes).rsplit_once(':');
            last.is_some_and(|(_, last)| last.contains('.') && last.parse::<f64>().is_ok())
        };
        // Names would all differ, so labels that repeat are outputs.
        let labels: FxHashSet<&str> = nodes.iter().map(|node| label(node)).collect();
        let labels_repeat =
            labels.len() < nodes.len() && !labels.contains("") && !labels.contains("\\N");
        Ok(if edges.iter().any(|edge| edge.attributes.output.is_some()) {
            Self::Transducer
        } else if edges.is_empty() || edges.iter().any(|edge| edge.attributes.input.is_some()) {
            Self::Acceptor
        } else if edges.iter().all(has_probability) {
            return Err(Error::data("its edges have probabilities, which cannot be read from DOT"));
        } else if all_hold("|") && (!has_finals || nodes.iter().any(is_record)) {
            Self::Moore
        } else if has_finals {
            Self::Acceptor
        } else if all_hold("fin:") {
            let types = nodes.iter().flat_map(|node| counted_types(label(node)));
            let types: FxHashSet<&str> = types.collect();
            if types.iter().any(|&name| name != "0" && name != "1") {
                return Err(Error::data(
                    "its traces have types other than 0 and 1, so no state is final",
                ));
            }
            Self::FlexFringe { has_types: types.len() > 1 }
        } else if all_hold("/") {
            Self::Moore
        } else if edges.iter().any(|edge| label(&edge.attributes).contains('/')) {
            Self::Mealy
        } else if labels_repeat {
            Self::Moore
        } else if nodes.len() == 1 {
            // This is how the tools draw the empty language.
            Self::Acceptor
        } else {
            return Err(Error::data(
                "no state is final and nothing has an output; mark the final states with shape=doublecircle",
            ));
        })
    }

    fn may_end(self, node: &Attributes) -> bool {
        match self {
            Self::Mealy | Self::Moore => true,
            Self::Acceptor | Self::Transducer => is_final(node),
            Self::FlexFringe { has_types } => {
                let (_, counts) = label(node).split_once("fin:").unwrap_or_default();
                let endings = counts.split("path:").next().unwrap_or_default();
                counted_types(endings).any(|name| name == "1" || !has_types)
            }
        }
    }

    /// An acceptor's states go by their labels, which may be couples; others by their nodes' names.
    fn state_name(self, name: &str, node: &Attributes) -> String {
        let name = unescape(name, "N");
        if self != Self::Acceptor || label(node).is_empty() {
            return name;
        }
        let shown = unescape(label(node), &name).replace('\n', " ");
        expand_entities(&shown).unwrap_or(shown)
    }

    /// What an edge reads and writes. It has several arcs if its label has several lines, or a list.
    fn pairs(self, edge: &Edge, target: &Attributes) -> Result<Vec<[String; 2]>> {
        if let Some(input) = &edge.attributes.input {
            let output = edge.attributes.output.as_ref().unwrap_or(input);
            return Ok(vec![[unescape(input, "N"), unescape(output, "N")]]);
        }
        let text = unescape(label(&edge.attributes), "N");
        let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
        let mut pairs = Vec::new();
        let moore = if self == Self::Moore { moore_output(target) } else { String::new() };
        match self {
            // Counts may follow the symbol.
            Self::FlexFringe { .. } => {
                pairs.extend(text.split_whitespace().next().map(|it| [it; 2]))
            }
            Self::Acceptor => pairs.extend(lines.flat_map(items).map(|item| [item; 2])),
            Self::Moore => pairs.extend(lines.flat_map(items).map(|item| [item, &moore])),
            Self::Mealy | Self::Transducer => {
                for line in lines {
                    let items =
                        Some(items(line)).filter(|all| all.iter().all(|it| it.contains('/')));
                    for item in items.unwrap_or_else(|| vec![line]) {
                        pairs.push(mealy_pair(item)?);
                    }
                }
            }
        }
        if pairs.is_empty() {
            let why = "an edge has no label; give it a symbol, or <eps> if it reads nothing";
            return Err(Error::data(why));
        }
        let expand =
            |[input, output]: [&str; 2]| Ok([expand_entities(input)?, expand_entities(output)?]);
        pairs.into_iter().map(expand).collect()
    }
}

fn label(attributes: &Attributes) -> &str {
    attributes.label.as_deref().unwrap_or("").trim()
}

fn is_final(node: &Attributes) -> bool {
    node.shape.as_deref() == Some("doublecircle") || node.peripheries.as_deref() == Some("2")
}

/// The types of which FlexFringe counts some traces, in a text such as `0:8 , 1:2`.
fn counted_types(text: &str) -> impl Iterator<Item = &str> {
    let entries = text.split([' ', ',', '\n', '\\']).filter_map(|entry| entry.split_once(':'));
    entries
        .filter(|(_, count)| count.parse().is_ok_and(|count: u64| count > 0))
        .map(|(name, _)| name)
}

/// LearnLib puts spaces around the slash, so that a symbol may have slashes too. AALpy puts none,
/// and cuts at the first.
fn mealy_pair(item: &str) -> Result<[&str; 2]> {
    let why = match item.split_once(" / ").or(item.strip_suffix(" /").zip(Some(""))) {
        Some((_, output)) if output.contains(" / ") => "has two places to part input and output",
        spaced => match spaced.or(item.split_once('/')) {
            Some((input, output)) => return Ok([input.trim(), output.trim()]),
            None => "is not input/output, as others are",
        },
    };
    Err(Error::data(format!("the label {item:.40} {why}")))
}

/// The output in `{ name | output }` or `name / output`, or the whole label.
fn moore_output(node: &Attributes) -> String {
    let label = label(node);
    let record = label.strip_prefix('{').and_then(|inner| inner.strip_suffix('}')).unwrap_or(label);
    unescape(record.split_once(['|', '/']).map_or(record, |(_, output)| output).trim(), "N")
}
