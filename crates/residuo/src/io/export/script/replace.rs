//! A pass as one replace rule.

use indexmap::IndexMap;

use super::writer::Writer;
use crate::machine::rules::lowered::{Case, Edit, Pass, Regex, UNKNOWN};
use crate::machine::rules::{Side, Sweep};
use crate::symbol::Symbol;

/// The time that the tools take over parallel replacements grows with the square of their number.
const MOST_CASES: usize = 40;

/// Whether the replace operator means what this pass does. It has no order among its cases, and
/// cannot copy a symbol that it rewrites.
pub fn suits(pass: &Pass, symbols: usize) -> bool {
    let is_plain = |case: &Case| match &case.edit {
        Edit::Insert(_) => true,
        Edit::Rewrite(slots) => {
            let copies = |output: &Vec<Symbol>| output.len() > 1 && output.contains(&UNKNOWN);
            slots.len() == 1 && !slots[0].iter().any(|(_, output)| copies(output))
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
            let left = context(&case.left, Side::Left, pass.inserts(), writer);
            let right = context(&case.right, Side::Right, pass.inserts(), writer);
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
fn context(contexts: &[Regex], side: Side, inserts: bool, writer: &mut Writer) -> String {
    let mut all: Vec<String> = contexts.iter().map(|context| writer.regex(context)).collect();
    if inserts && contexts.iter().all(matches_empty) {
        return writer.name("Text");
    }
    if all.len() < 2 {
        return all.pop().unwrap_or_default();
    }
    let text = writer.name("Text");
    let padded = |context: &String| match side {
        Side::Left => format!("[{text}* {context}]"),
        Side::Right => format!("[{context} {text}*]"),
    };
    format!("[{}]", all.iter().map(padded).collect::<Vec<_>>().join(" & "))
}

fn matches_empty(regex: &Regex) -> bool {
    match regex {
        Regex::Set(_) | Regex::Edge => false,
        Regex::Sequence(parts) => parts.iter().all(matches_empty),
        Regex::Choice(options) => options.iter().any(matches_empty),
        Regex::Star(_) => true,
    }
}
