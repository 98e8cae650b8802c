//! A pass as one replace rule.

use indexmap::IndexMap;

use super::writer::Writer;
use crate::machine::rules::Sweep;
use crate::machine::rules::lowered::{Case, Edit, Pass, Regex, UNKNOWN};
use crate::symbol::Symbol;

/// The time that the tools take over parallel replacements grows with the square of their number.
const MOST_CASES: usize = 40;

/// Whether the replace operator means what this pass does. It has no order among its cases or
/// among targets that overlap, and is slow over contexts that must hold together.
pub fn suits(pass: &Pass, is_optional: bool, symbols: usize) -> bool {
    let is_plain = |case: &Case| match &case.edit {
        _ if case.left.len() > 1 || case.right.len() > 1 => false,
        Edit::Insert(_) => true,
        Edit::Rewrite(slots) => {
            let is_plain = |(target, result): &(Symbol, Vec<Symbol>)| {
                // In foma `a (->) a b` never applies, and both tools go wrong with `?` as a target.
                let is_lost = is_optional && result.first() == Some(target);
                *result == [*target] || !(is_lost || *target == UNKNOWN)
            };
            slots.len() == 1 && slots[0].iter().all(is_plain)
        }
    };
    pass.cases.len() <= MOST_CASES && pass.cases.iter().all(is_plain) && !pass.has_rivals(symbols)
}

/// The replace rule for a pass that [`suits`].
pub fn expression(pass: &Pass, is_optional: bool, writer: &mut Writer) -> String {
    let arrow = if is_optional { "(->)" } else { "->" };
    let reading = match pass.sweep {
        Sweep::Simultaneous => "||",
        Sweep::LeftToRight => "//",
        Sweep::RightToLeft => "\\\\",
    };
    let mut environments: IndexMap<String, Vec<String>> = IndexMap::new();
    for case in &pass.cases {
        let changes = changes(&case.edit, arrow, writer);
        if !changes.is_empty() {
            let left = context(&case.left, pass.inserts(), writer);
            let right = context(&case.right, pass.inserts(), writer);
            let environment = format!("{left} _ {right}").trim().to_owned();
            environments.entry(changes.join(", ")).or_default().push(environment);
        }
    }
    let rule = |(changes, environments): (&String, &Vec<String>)| {
        if environments.iter().any(|it| it == "_") {
            format!("{changes} || _")
        } else {
            format!("{changes} {reading} {}", environments.join(" , "))
        }
    };
    let rules: Vec<String> = environments.iter().map(rule).collect();
    if rules.is_empty() { "?*".to_owned() } else { rules.join("\n    ,, ") }
}

/// `a -> b` for each result of an edit.
fn changes(edit: &Edit, arrow: &str, writer: &mut Writer) -> Vec<String> {
    let slot = match edit {
        Edit::Insert(symbols) if symbols.is_empty() => return Vec::new(),
        Edit::Insert(symbols) => return vec![format!("[..] {arrow} {}", writer.word(symbols))],
        Edit::Rewrite(slots) => &slots[0],
    };
    let mut targets: IndexMap<&[Symbol], Vec<Symbol>> = IndexMap::new();
    for (target, result) in slot.iter().filter(|(target, result)| *result != [*target]) {
        targets.entry(result).or_default().push(*target);
    }
    let change = |(result, targets): (&[Symbol], Vec<Symbol>)| {
        format!("{} {arrow} {}", writer.set(&targets), writer.word(result))
    };
    targets.into_iter().map(change).collect()
}

/// One side of an environment. That of an insertion is never empty, which keeps it between the edges.
fn context(contexts: &[Regex], inserts: bool, writer: &mut Writer) -> String {
    match contexts.first().filter(|context| !matches_empty(context)) {
        Some(context) => writer.regex(context),
        None if inserts => writer.name("Text"),
        None => String::new(),
    }
}

fn matches_empty(regex: &Regex) -> bool {
    match regex {
        Regex::Set(_) | Regex::Edge => false,
        Regex::Sequence(parts) => parts.iter().all(matches_empty),
        Regex::Choice(options) => options.iter().any(matches_empty),
        Regex::Star(_) => true,
    }
}
