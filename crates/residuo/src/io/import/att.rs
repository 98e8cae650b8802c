//! The AT&T text format, as OpenFst, foma, HFST and Apertium write it.
//!
//! An arc is `source target input [output] [weight]`, and a final state is `state [weight]`.
//! Weights are ignored, but an infinite one removes its line. The tools read some of the same lines
//! in different ways. So a first pass looks for signs of the tool, and a file that has none is
//! refused if the difference would matter.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::flags::is_flag_diacritic;
use super::listing::{Label, Listing, Words};
use crate::acceptor::Nfa;
use crate::symbol::{StateId, Symbol};
use crate::transducer::Word;
use crate::{Context, Error, Model, Result};

pub(in crate::io) const IDENTITY: &str = "@_IDENTITY_SYMBOL_@";
pub(in crate::io) const UNKNOWN: &str = "@_UNKNOWN_SYMBOL_@";
/// HFST's names for the characters that cannot stand in a field.
const ESCAPES: [(&str, &str); 3] = [("@_SPACE_@", " "), ("@_TAB_@", "\t"), ("@_COLON_@", ":")];

/// The tool that an AT&T file is meant for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Dialect {
    /// State 0 is the start, and 0 and ε are symbols
    Foma,
    /// The same as foma
    Hfst,
    /// The same, but ε is epsilon
    Apertium,
    /// The first line has the start, and among numbers 0 is epsilon
    Openfst,
    /// The same, with one label on each arc, as from fstprint --acceptor
    OpenfstAcceptor,
}

/// Reads an acceptor, or a transducer if some arc writes something other than what it reads.
pub fn read_att(text: &str, context: &Context) -> Result<Model> {
    read(text, None, context)
}

/// Whether a file would be refused or misread for want of a sign of its tool.
pub(in crate::io) fn is_unclear(text: &str, context: &Context) -> Result<bool> {
    Ok(Survey::of(text, context)?.reading(None).map_or(true, |reading| reading.one_label))
}

pub(super) fn read(text: &str, dialect: Option<Dialect>, context: &Context) -> Result<Model> {
    let survey = Survey::of(text, context)?;
    let reading = survey.reading(dialect)?;
    let mut listing = Listing::default();
    listing.words = reading.words;
    for number in &survey.numbers {
        listing.add_state(number.to_string());
    }
    if let Some(start) = survey.start(reading.words, text)? {
        listing.state(start).opening = Some(Word::new());
    }
    for (number, line) in lines(text) {
        context.check()?;
        reading.add(&fields(line), &survey, &mut listing).map_err(|error| error.on_line(number))?;
    }
    listing.into_model(context)
}

fn lines(text: &str) -> impl Iterator<Item = (u64, &str)> {
    (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty())
}

/// The fields of a line, of which there is at least one. Between tabs, a space is a symbol.
fn fields(line: &str) -> SmallVec<[&str; 5]> {
    match line.trim().contains('\t') {
        true => line.trim_start().trim_end_matches(['\t', '\r']).split('\t').collect(),
        false => line.split_whitespace().collect(),
    }
}

/// What a first pass finds in a file.
#[derive(Default)]
struct Survey {
    /// The numbers of the states, sorted.
    numbers: Vec<u64>,
    first: Option<u64>,
    /// A name between `@` signs, or a weight of six decimals that is zero: foma or HFST.
    has_text_signs: bool,
    /// `<eps>`: OpenFst with a table of symbols.
    has_named_epsilon: bool,
    /// A tab at the end of an arc with a weight: Apertium.
    has_last_tab: bool,
    has_three_fields: bool,
    /// Whether some arc has what can only be a second label.
    has_output: bool,
    /// Whether some fourth field of four is a number that is not whole.
    has_fraction: bool,
    /// Whether some label is not a number.
    has_name: bool,
    has_zero: bool,
    has_greek_epsilon: bool,
    has_other_greek: bool,
}

impl Survey {
    fn of(text: &str, context: &Context) -> Result<Self> {
        let mut survey = Self::default();
        for (number, line) in lines(text) {
            context.check()?;
            let fields = fields(line);
            let (states, rest) = fields.split_at(if fields.len() > 2 { 2 } else { 1 });
            for field in states {
                survey.numbers.push(state_number(field).map_err(|error| error.on_line(number))?);
            }
            match *rest {
                [weight] if states.len() == 1 => survey.has_text_signs |= weight == "0.000000",
                [] => {}
                _ => survey.add_arc(rest),
            }
            survey.has_last_tab |= fields.len() == 5 && line.ends_with('\t');
        }
        survey.first = survey.numbers.first().copied();
        survey.numbers.sort_unstable();
        survey.numbers.dedup();
        Ok(survey)
    }

    /// Takes in the fields that follow an arc's states.
    fn add_arc(&mut self, fields: &[&str]) {
        let mut labels = fields;
        match *fields {
            [_] => self.has_three_fields = true,
            // OpenFst prints no weight of 0.
            [_, last] if self.has_output || last == "0" || !is_weight(last) => {
                self.has_output = true
            }
            [_, last] if last.parse::<i64>().is_err() => {
                self.has_fraction = true;
                labels = &fields[..1];
            }
            [_, _, weight, ..] => {
                self.has_output = true;
                self.has_text_signs |= weight == "0.000000";
                labels = &fields[..2];
            }
            _ => {}
        }
        for &label in labels {
            let is_special = label.len() > 2 && label.contains("@_") || is_flag_diacritic(label);
            self.has_text_signs |= is_special || label == "@0@";
            self.has_named_epsilon |= matches!(label, "<eps>" | "<epsilon>");
            self.has_name |= !label.bytes().all(|byte| byte.is_ascii_digit());
            self.has_zero |= label == "0";
            self.has_greek_epsilon |= label == "ε";
            self.has_other_greek |= label.contains(is_other_greek);
        }
    }

    /// How to read the file, in the dialect that the user names or else by its signs.
    fn reading(&self, dialect: Option<Dialect>) -> Result<Reading> {
        let words = match dialect {
            Some(Dialect::Foma | Dialect::Hfst | Dialect::Apertium) => Words::Text,
            Some(Dialect::Openfst | Dialect::OpenfstAcceptor) => Words::Tokens,
            None if self.has_text_signs || self.has_last_tab => Words::Text,
            None if self.has_named_epsilon || self.has_three_fields => Words::Tokens,
            None => Words::Either,
        };
        let has_numbered_epsilon = self.has_zero && !self.has_name && words != Words::Text;
        let may_be_weights = !self.has_output && words != Words::Text;
        let one_label = self.has_three_fields
            || dialect == Some(Dialect::OpenfstAcceptor)
            || dialect.is_none() && may_be_weights && self.has_fraction;
        let epsilon = match dialect {
            Some(Dialect::Apertium) => Some("ε"),
            Some(_) => has_numbered_epsilon.then_some("0"),
            None if self.has_last_tab => Some("ε"),
            None if has_numbered_epsilon => {
                let doubt = "the label 0 is epsilon to OpenFst, and a digit to foma and HFST";
                return Err(ask(doubt, "openfst", "foma"));
            }
            None if may_be_weights && !one_label && self.has_name => {
                let doubt = "the numbers in the fourth column may be weights or outputs";
                return Err(ask(doubt, "openfst-acceptor", "openfst"));
            }
            None if self.has_greek_epsilon && !self.has_other_greek && words == Words::Either => {
                return Err(ask("ε may be epsilon or a letter", "apertium", "foma"));
            }
            None => None,
        };
        Ok(Reading { words, one_label, epsilon })
    }

    fn state(&self, field: &str) -> Result<StateId> {
        Ok(self.numbered(state_number(field)?))
    }

    fn numbered(&self, number: u64) -> StateId {
        match self.numbers.get(number as usize) {
            Some(&same) if same == number => StateId::new(number as usize),
            _ => StateId::new(self.numbers.partition_point(|&other| other < number)),
        }
    }

    /// OpenFst starts in the state of the first line, and the others in state 0. With no sign of the
    /// tool, the start is the one of the two that leads to the other. If each does, OpenFst wrote the
    /// file, as the others write state 0 first.
    fn start(&self, words: Words, text: &str) -> Result<Option<StateId>> {
        let Some(number) = self.first else { return Ok(None) };
        let first = self.numbered(number);
        let zero = StateId(0);
        if first == zero || self.numbers[0] != 0 || words != Words::Either {
            return Ok(Some(if words == Words::Text && self.numbers[0] == 0 {
                zero
            } else {
                first
            }));
        }
        let mut arcs = Vec::new();
        for (_, line) in lines(text) {
            if let [source, target, _, ..] = fields(line)[..] {
                arcs.push((self.state(source)?, Symbol(0), self.state(target)?));
            }
        }
        let leads = |from: StateId, to: StateId| {
            let graph = Nfa::new(vec![from], vec![false; self.numbers.len()], arcs.clone());
            graph.depths()[to.index()].is_some()
        };
        match (leads(first, zero), leads(zero, first)) {
            (true, _) => Ok(Some(first)),
            (false, true) => Ok(Some(zero)),
            (false, false) => {
                let doubt =
                    format!("OpenFst would start in state {number}, and foma and HFST in 0");
                Err(ask(&doubt, "openfst", "foma"))
            }
        }
    }
}

fn ask(doubt: &str, one: &str, other: &str) -> Error {
    Error::data(message!("{doubt}; say which with " [dialect = one] " or " [dialect = other]))
}

/// Whether a letter shows that ε is one too.
pub(super) fn is_other_greek(c: char) -> bool {
    ('α'..='ω').contains(&c) && c != 'ε'
}

/// How the lines of one file are read.
struct Reading {
    words: Words,
    /// Whether a fourth field that is a number is a weight.
    one_label: bool,
    /// A name for epsilon that is a symbol in other files.
    epsilon: Option<&'static str>,
}

impl Reading {
    fn add(&self, fields: &[&str], survey: &Survey, listing: &mut Listing) -> Result<()> {
        let (labels, weight) = match *fields {
            [_] => (None, None),
            [_, weight] => (None, Some(weight)),
            [_, _, label] => (Some([label; 2]), None),
            [_, _, label, last] if self.one_label && is_weight(last) => {
                (Some([label; 2]), Some(last))
            }
            [_, _, input, output] => (Some([input, output]), None),
            [_, _, input, output, weight] => (Some([input, output]), Some(weight)),
            _ => {
                return Err(Error::data(format!(
                    "there are {} fields, and an arc has at most 5: source, target, input, output and weight",
                    fields.len()
                )));
            }
        };
        if weight.map(parse_weight).transpose()? == Some(f64::INFINITY) {
            return Ok(());
        }
        let source = survey.state(fields[0])?;
        match labels {
            Some(labels) => self.add_arc(source, labels, survey.state(fields[1])?, listing)?,
            None => listing.state(source).ending = Some(Word::new()),
        }
        Ok(())
    }

    fn add_arc(
        &self,
        from: StateId,
        labels: [&str; 2],
        to: StateId,
        listing: &mut Listing,
    ) -> Result<()> {
        let why = match labels {
            [IDENTITY, IDENTITY] => return listing.add_arc(from, [Label::Other; 2], to),
            [one, other] if one == other && is_flag_diacritic(one) => {
                return listing.add_flag(from, one, to);
            }
            [_, UNKNOWN] => "it writes any symbol at all, so the transducer is not a function",
            _ if labels.contains(&IDENTITY) => "an identity symbol must stand on both its sides",
            _ if labels.into_iter().any(is_flag_diacritic) => {
                "a flag diacritic must stand on both its sides (in foma: twosided flag-diacritics)"
            }
            _ if labels.contains(&"") => "a symbol is empty; write @0@ for epsilon",
            _ => {
                let [input, output] = labels.map(unescape);
                return listing.add_arc(from, [self.label(&input), self.label(&output)], to);
            }
        };
        let [input, output] = labels;
        Err(Error::data(format!("the arc {input:.40}:{output:.40} cannot be read: {why}")))
    }

    fn label<'a>(&self, name: &'a str) -> Label<'a> {
        match name {
            "@0@" | "@_EPSILON_SYMBOL_@" | "<eps>" | "<epsilon>" => Label::Empty,
            _ if self.epsilon == Some(name) => Label::Empty,
            UNKNOWN => Label::Other,
            _ => Label::Named(name),
        }
    }
}

fn unescape(field: &str) -> Cow<'_, str> {
    let mut name = Cow::Borrowed(field);
    for (escape, plain) in ESCAPES.into_iter().filter(|(escape, _)| field.len() >= escape.len()) {
        name = name.replace(escape, plain).into();
    }
    name
}

fn state_number(field: &str) -> Result<u64> {
    field.trim().parse().map_err(|_| match field.trim() {
        "--" => Error::data("a second machine starts here; put each in a file of its own"),
        _ => Error::data(format!(
            "{field:.40} is not the number of a state; an AT&T line is \"source target input output\", or a final state"
        )),
    })
}

/// Whether a field is a weight as the tools print them. Rust would also take `inf` and `nan`.
fn is_weight(field: &str) -> bool {
    field == "Infinity" || field.trim().parse().is_ok_and(f64::is_finite)
}

fn parse_weight(field: &str) -> Result<f64> {
    field.trim().parse().map_err(|_| {
        Error::data(format!("{field:.40} stands where a weight should, and is not a number"))
    })
}
