//! The AT&T text format, as OpenFst, foma and HFST write it.
//!
//! An arc is `source target input [output] [weight]`, and a final state is `state [weight]`. The
//! start is the first state in the file. Weights are ignored, but an infinite one removes its line.

use super::listing::Listing;
use crate::symbol::StateId;
use crate::transducer::Word;
use crate::{Context, Error, Model, Result};

/// Reads an acceptor, or a transducer if some arc writes something other than what it reads.
pub fn read_att(text: &str, context: &Context) -> Result<Model> {
    let lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
    let mut numbers = Vec::new();
    let mut one_label = false;
    for (number, line) in lines.clone() {
        context.check()?;
        let fields = fields(line);
        one_label |= fields.len() == 3;
        for field in &fields[..if fields.len() > 2 { 2 } else { 1 }] {
            numbers.push(state_number(field).map_err(|error| error.on_line(number))?);
        }
    }
    let start = numbers.first().copied();
    numbers.sort_unstable();
    numbers.dedup();
    let state = |number: u64| match numbers.get(number as usize) {
        Some(&same) if same == number => StateId::new(number as usize),
        _ => StateId::new(numbers.partition_point(|&other| other < number)),
    };

    let mut listing = Listing::default();
    for &number in &numbers {
        listing.add_state(number.to_string()).opening = (Some(number) == start).then(Word::new);
    }
    for (number, line) in lines {
        context.check()?;
        add_line(line, one_label, state, &mut listing).map_err(|error| error.on_line(number))?;
    }
    listing.into_model(context)
}

/// The fields of a line, of which there is at least one. Between tabs, a space is a symbol.
fn fields(line: &str) -> Vec<&str> {
    match line.trim().contains('\t') {
        true => line.trim_start().trim_end_matches(['\t', '\r']).split('\t').collect(),
        false => line.split_whitespace().collect(),
    }
}

/// If some arc has `one_label`, the file is an acceptor's and a fourth number is a weight.
fn add_line(
    line: &str,
    one_label: bool,
    state: impl Fn(u64) -> StateId,
    listing: &mut Listing,
) -> Result<()> {
    let fields = fields(line);
    let is_weight = |text: &str| one_label && text.trim().parse::<f64>().is_ok();
    let (input, output, weight) = match fields[..] {
        [_] => (None, "", None),
        [_, weight] => (None, "", Some(weight)),
        [_, _, label] => (Some(label), label, None),
        [_, _, label, weight] if is_weight(weight) => (Some(label), label, Some(weight)),
        [_, _, input, output] => (Some(input), output, None),
        [_, _, input, output, weight] => (Some(input), output, Some(weight)),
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
    let source = state(state_number(fields[0])?);
    if let Some(input) = input {
        let target = state(state_number(fields[1])?);
        return listing.add_arc(source, symbol(input)?, symbol(output)?, target);
    }
    listing.state(source).ending = Some(Word::new());
    Ok(())
}

fn state_number(field: &str) -> Result<u64> {
    field.trim().parse().map_err(|_| match field.trim() {
        "--" => Error::data("a second machine starts here; put each in a file of its own"),
        _ => Error::data(format!(
            "{field:.40} is not the number of a state; an AT&T line is \"source target input output\", or a final state"
        )),
    })
}

fn parse_weight(field: &str) -> Result<f64> {
    field.trim().parse().map_err(|_| {
        Error::data(format!("{field:.40} stands where a weight should, and is not a number"))
    })
}

/// The name of a symbol, which is empty for epsilon.
fn symbol(field: &str) -> Result<&str> {
    match field {
        "@0@" | "@_EPSILON_SYMBOL_@" | "<eps>" | "<epsilon>" => Ok(""),
        "@_SPACE_@" => Ok(" "),
        "@_TAB_@" => Ok("\t"),
        "@_COLON_@" => Ok(":"),
        "" => Err(Error::data("a symbol is empty; write @0@ for epsilon")),
        "@_IDENTITY_SYMBOL_@" | "@_UNKNOWN_SYMBOL_@" => Err(Error::data(format!(
            "{field} stands for any other symbol, which is not supported; restrict the machine to an alphabet first (in foma: close sigma)"
        ))),
        _ if is_flag_diacritic(field) => Err(Error::data(format!(
            "{field} is a flag diacritic, which is not supported; remove them first (in foma: eliminate flags)"
        ))),
        _ => Ok(field),
    }
}

pub(in crate::io) fn is_flag_diacritic(name: &str) -> bool {
    matches!(name.as_bytes(), [b'@', kind, b'.', .., b'@'] if b"PNRDCUE".contains(kind))
}
