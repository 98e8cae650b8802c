//! Grouping a log with one event on each row into traces. The whole log is held in memory.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::census::Census;
use super::memory::Table;
use super::order::Clocks;
use super::record::Visit;
use super::roles::Roles;
use super::rows::RowReader;
use crate::corpus::Row;
use crate::symbol::Alphabet;
use crate::{Context, Result};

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
    /// The positions of its events in the file.
    events: Vec<usize>,
}

/// Groups the records that `scan` shows. Events that tie keep the order of the file, or its
/// reverse if it runs from the latest to the earliest.
pub(super) fn group(
    roles: &Roles,
    scan: impl FnOnce(Visit<'_>) -> Result<()>,
    context: &Context,
) -> Result<Traces> {
    let mut cases: IndexMap<Box<str>, Case, FxBuildHasher> = IndexMap::default();
    let mut names = Alphabet::default();
    let mut events = Vec::new();
    let mut latest_case = 0;
    let mut clocks = Clocks::new(roles);
    let mut reader = RowReader::new(roles, 0, [None, None]);
    scan(&mut |record| {
        reader.read(record, &mut |row: &Row<'_>| {
            let id = row.id.unwrap_or_default();
            // The events of a case mostly come together.
            let is_same = cases.get_index(latest_case).is_some_and(|(latest, _)| **latest == *id);
            let at = is_same
                .then_some(latest_case)
                .or_else(|| cases.get_index_of(id))
                .unwrap_or_else(|| {
                    let case = Case { first_line: record.line, valid: true, events: Vec::new() };
                    cases.insert_full(id.into(), case).0
                });
            latest_case = at;
            cases[at].valid &= row.valid;
            cases[at].events.push(events.len());
            events.push(names.intern(row.input));
            clocks.add(record.values)
        })
    })?;

    let is_backwards = clocks.run_backwards(cases.values().map(|case| &case.events[..]));
    let mut table = Table::default();
    for (id, mut case) in cases {
        context.check()?;
        if is_backwards {
            case.events.reverse();
        }
        clocks.sort(&mut case.events, &id).map_err(|error| error.on_line(case.first_line))?;
        table.push_text(&id);
        let trace = case.events.iter().map(|&at| names.name(events[at]));
        table.push_tokens(trace).map_err(|error| error.on_line(case.first_line))?;
        table.push_text(if case.valid { "1" } else { "0" });
        table.end_row_on(case.first_line);
    }
    let roles = Roles { id: Some(0), words: vec![1], label: Some(2), ..Roles::words() };
    Ok(Traces { table, roles, census: reader.census })
}
