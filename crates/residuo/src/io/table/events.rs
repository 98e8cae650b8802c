//! Grouping a log with one event on each row into traces. The whole log is held in memory.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::memory::Table;
use super::order::Keys;
use super::record::Visit;
use super::roles::Roles;
use super::rows::{Census, RowReader};
use crate::corpus::Row;
use crate::symbol::{Alphabet, Symbol};
use crate::{Context, Error, Result};

/// The traces of a log, as a table of its own.
pub(super) struct Traces {
    pub table: Table,
    pub roles: Roles,
    /// What was met in the log, whose rows are the events.
    pub census: Census,
}

struct Case {
    first_line: u64,
    /// False once any of its events is labelled as invalid.
    valid: bool,
    events: Vec<Symbol>,
    /// Where each event belongs, if a column says so.
    keys: Vec<i128>,
}

/// Groups the records that `scan` shows. Events that tie keep the order of the file.
pub(super) fn group(
    roles: &Roles,
    scan: impl FnOnce(Visit<'_>) -> Result<()>,
    context: &Context,
) -> Result<Traces> {
    let mut cases: IndexMap<Box<str>, Case, FxBuildHasher> = IndexMap::default();
    let (mut events, mut keys) = (Alphabet::default(), Keys::default());
    let mut reader = RowReader::new(roles, 0, [None, None]);
    scan(&mut |record| {
        reader.read(record, &mut |row: &Row<'_>| {
            let id = row.id.unwrap_or_default();
            if id.is_empty() || row.input.is_empty() {
                let missing = if id.is_empty() { "case" } else { "event" };
                return Err(Error::data(format!(
                    "this row of the log has no {missing}; fill it in, or remove the row"
                )));
            }
            let at = cases.get_index_of(id).unwrap_or_else(|| {
                let case = Case {
                    first_line: record.line,
                    valid: true,
                    events: Vec::new(),
                    keys: Vec::new(),
                };
                cases.insert_full(id.into(), case).0
            });
            let case = &mut cases[at];
            case.valid &= row.valid;
            case.events.push(events.intern(row.input));
            if let Some(column) = roles.order {
                case.keys.push(keys.key(record.values.get(column).unwrap_or(&""))?);
            }
            Ok(())
        })
    })?;

    let mut table = Table::default();
    for (id, case) in cases {
        context.check()?;
        let mut order: Vec<usize> = (0..case.events.len()).collect();
        order.sort_by_key(|&at| case.keys.get(at));
        table.push_text(&id);
        let names = order.iter().map(|&at| events.name(case.events[at]));
        table.push_tokens(names).map_err(|error| error.on_line(case.first_line))?;
        table.push_text(if case.valid { "1" } else { "0" });
        table.end_row_on(case.first_line);
    }
    let roles = Roles { id: Some(0), words: vec![1], label: Some(2), ..Roles::words() };
    Ok(Traces { table, roles, census: reader.census })
}
