//! Raw logs, from whose lines a regular expression takes the cells.

use regex::Regex;

use super::cell::trimmed;
use super::record::{Record, Unread, Visit};
use crate::{Error, Result};

/// A pattern whose groups are the columns.
#[derive(Clone, Debug)]
pub(super) struct LinePattern {
    regex: Regex,
    /// The groups that are cells; 0 is the whole match.
    groups: Vec<usize>,
    pub columns: Vec<String>,
}

impl LinePattern {
    /// Named groups are columns of those names. Otherwise the first two are the case and the event.
    ///
    /// A case without an event gets the words of its line that have no digits.
    pub fn new(pattern: &str) -> Result<Self> {
        let regex =
            Regex::new(pattern).map_err(|error| Error::option("pattern", error.to_string()))?;
        let names = regex.capture_names().enumerate();
        let mut named: Vec<(usize, &str)> = names.filter_map(|(at, it)| Some((at, it?))).collect();
        if named.is_empty() {
            named = match regex.captures_len() {
                1 => vec![(0, "case")],
                2 => vec![(1, "case")],
                3 => vec![(1, "case"), (2, "event")],
                _ => {
                    let advice = "name its groups, as in (?P<case>\\w+) and (?P<event>\\w+)";
                    return Err(Error::option("pattern", advice));
                }
            };
        }
        let groups = named.iter().map(|&(group, _)| group).collect();
        let mut columns: Vec<String> = named.iter().map(|&(_, name)| name.to_owned()).collect();
        if columns.iter().all(|name| name == "case" || name == "time") {
            columns.push("event".to_owned());
        }
        Ok(Self { regex, groups, columns })
    }

    pub fn matches(&self, line: &str) -> bool {
        self.regex.is_match(line)
    }

    pub fn feed(&self, text: &str, line: u64, visit: Visit<'_>) -> Result<()> {
        let text = text.trim_end();
        if text.is_empty() {
            return visit(&Record::new(line, &[]));
        }
        let Some(found) = self.regex.captures(text) else {
            return visit(&Record::unread(line, Unread::Unmatched));
        };
        let cell = |&group: &usize| found.get(group).map_or("", |it| trimmed(it.as_str()));
        let mut cells: Vec<&str> = self.groups.iter().map(cell).collect();
        let template;
        if cells.len() < self.columns.len() {
            let is_fixed = |word: &&str| {
                !word.contains(|c: char| c.is_ascii_digit())
                    && !cells.iter().any(|cell| !cell.is_empty() && word.contains(cell))
            };
            template = text.split_whitespace().filter(is_fixed).collect::<Vec<_>>().join(" ");
            cells.push(&template);
        }
        visit(&Record::new(line, &cells))
    }
}
