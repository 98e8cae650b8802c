//! What the summary says of one file.

use super::cell::{quoted, trimmed};
use super::names::{Role, role};
use super::options::Reading;
use super::roles::Roles;
use super::rows::Census;
use super::separator::usual;
use super::syntax::Syntax;
use crate::Message;
use crate::corpus::Shape;
use crate::report::{counted, listed};

/// How many files, columns or sheets are listed.
pub(super) const LISTED: usize = 6;

pub(super) fn with_header(format: &str, roles: &Roles) -> String {
    match &roles.header {
        Some(header) if header.line > 0 => format!("{format}, header on line {}", header.line),
        Some(_) => format.to_owned(),
        None => format!("{format}, no header"),
    }
}

/// The format of a text file, and what its columns were taken for.
pub(super) fn of_text(syntax: Syntax, roles: &Roles) -> (String, Vec<Message>) {
    let format = match syntax {
        Syntax::Lengths(lengths) => return (lengths.name().to_owned(), Vec::new()),
        Syntax::Separated { separator: b',', .. } => "CSV",
        Syntax::Separated { separator: b';', .. } => "CSV with semicolons",
        Syntax::Separated { .. } if roles.widest > 1 => "TSV",
        _ => "plain lines",
    };
    (with_header(format, roles), columns(roles))
}

/// What each column was taken for, unless that goes without saying.
pub(super) fn columns(roles: &Roles) -> Vec<Message> {
    let name =
        |&at: &usize| roles.name(at).map_or_else(|| format!("column {}", at + 1), str::to_owned);
    let names = |columns: &[usize]| listed(columns.iter().map(name), ", ", LISTED);
    let words = &roles.words[..];
    let mut uses = match roles.shape {
        _ if roles.is_log => vec![("cases", roles.id.as_slice()), ("events", words)],
        Shape::Pairs if words.len() == 2 => vec![("inputs", &words[..1]), ("outputs", &words[1..])],
        Shape::Morphology => vec![("cells", words)],
        _ => vec![("words", words)],
    };
    let obvious = uses.len();
    let others = [("counts", &roles.count), ("labels", &roles.label), ("ratings", &roles.rating)];
    uses.extend(others.map(|(what, column)| (what, column.as_slice())));
    uses.push(("ids", if roles.is_log { &[] } else { roles.id.as_slice() }));
    uses.push(("not used", &roles.ignored));
    uses.retain(|(_, columns)| !columns.is_empty());
    let in_order = words.iter().copied().eq(0..words.len());
    if uses.len() == obvious && in_order && roles.header.is_none() && !roles.is_log {
        return Vec::new();
    }
    let uses: Vec<String> =
        uses.iter().map(|(what, at)| format!("{what}: {}", names(at))).collect();
    let mut lines = vec![Message::from(uses.join("; "))];
    lines.extend(
        roles.unseen_positive.iter().map(|it| message!("no row has the label "(quoted(it)))),
    );
    if roles.is_log {
        let time =
            roles.header.as_ref().and_then(|header| header.columns(Role::Time).first().copied());
        lines.push(match (roles.order, time.map(|at| roles.option_value(&[at]))) {
            (Some(order), _) => message!("events in the order of "(name(&order))),
            (None, Some(time)) => {
                message!("events in the order of the file (" [order_column = time] " sorts them)")
            }
            (None, None) => "events in the order of the file".into(),
        });
    }
    lines
}

/// Points out another way in which a file that starts with `text` could be meant.
pub(super) fn hint(text: &str, roles: &Roles, reading: &Reading<'_>) -> Option<Message> {
    let options = reading.options;
    if roles.header.is_some() || options.no_header || options.format.is_some() {
        return None;
    }
    let mut first = text.trim_start().lines().next()?.split(['\t', ',', ';']).map(trimmed);
    if let Some(name) = first.find(|cell| role(cell).is_some()) {
        return Some(message!(
            "the first row, with " (quoted(name)) ", is read as data (" [header] " skips it)"
        ));
    }
    (roles.widest == 1 && usual(text, b',') && !reading.splits_words_at(b',')).then(|| {
        message!("commas are read as part of the words (" [format = "csv"] " makes them separate cells)")
    })
}

pub(super) fn other_sheets(names: &[String]) -> Option<Message> {
    (!names.is_empty())
        .then(|| message!([sheet] " reads the others: " (listed(names, ", ", LISTED))))
}

pub(super) fn skipped(census: &Census) -> Option<Message> {
    let kinds = [
        (census.title, "title row"),
        (census.blank, "blank row"),
        (census.repeated_headers, "repeated header"),
        (census.totals, "total"),
    ];
    let kinds = kinds.iter().filter(|(count, _)| *count > 0);
    let kinds: Vec<String> = kinds.map(|(count, noun)| counted(count, noun)).collect();
    (!kinds.is_empty()).then(|| message!("skipped "(kinds.join(", "))))
}
