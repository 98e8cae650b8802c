//! Deciding what each column is for: by the options, then by its name, then by what it holds.

mod plan;

mod advice;

mod by_name;

mod by_content;

use plan::Plan;

use super::body::Body;
use super::header::{self, Header};
use super::memory::Table;
use super::names;
use super::options::{Purpose, Reading};
use super::profile::Profile;
use super::record::{MAX_COLUMNS, Record, Visit};
use super::roles::Roles;
use crate::corpus::{Layout, Shape};
use crate::report::counted;
use crate::{Context, Error, Message, Result};

/// The rows from which a layout is decided.
pub(super) struct Evidence<'a> {
    pub header: Option<Header>,
    /// The first rows.
    pub head: &'a Table,
    /// All the rows, where there are more and they can be read again.
    pub whole: Option<&'a Body>,
    /// Whether they are a sheet's, which end at their last filled cell.
    pub is_sheet: bool,
}

impl Evidence<'_> {
    pub fn decide(mut self, reading: &Reading<'_>, context: &Context) -> Result<Roles> {
        let mut profile = self.profile(reading, |visit| self.head.scan(context, visit))?;
        if let Some(body) = self.whole.filter(|_| self.is_sheet || !profile.is_settled()) {
            profile = self.profile(reading, |visit| body.scan(context, visit))?;
        }
        if profile.rows == 0 && reading.purpose != Purpose::Apply {
            let below = if self.header.is_some() { " below the header" } else { "" };
            return Err(Error::data(format!("there are no rows of data{below}")));
        }
        if self.is_sheet {
            profile.pad_rows();
        } else if let Some(header) = self.header.as_mut().filter(|header| header.line > 0) {
            header.close_gaps(&profile);
        }
        let roles = Roles {
            header: self.header,
            words: Vec::new(),
            positive: reading.options.positive.clone(),
            pads_rows: self.is_sheet,
            ..Roles::words()
        };
        let free = profile.filled_columns();
        Plan { roles, free, picked: Vec::new(), profile: &profile, head: self.head, reading }.make()
    }

    fn profile(
        &self,
        reading: &Reading<'_>,
        scan: impl FnOnce(Visit<'_>) -> Result<()>,
    ) -> Result<Profile> {
        let mut profile = Profile::default();
        scan(&mut |&Record { line, cells, values }| {
            let is_heading = |header: &Header| line <= header.line || header.is_repeated_by(cells);
            if !cells.is_empty() && !self.header.as_ref().is_some_and(is_heading) {
                profile.add(cells, values, &reading.options.positive);
            }
            Ok(())
        })?;
        Ok(profile)
    }
}

impl Plan<'_> {
    fn make(mut self) -> Result<Roles> {
        self.follow_options()?;
        if self.is_log() {
            self.take_cases_and_events()?;
            self.take_named_labels(true);
            self.take_labels_of_positive()?;
        } else {
            self.take_named_values();
            self.take_labels_of_positive()?;
            if !(self.picked.is_empty() && self.take_named_words()?) {
                self.take_words_by_position()?;
            }
        }
        if self.roles.shape == Shape::Morphology && self.roles.layout.is_none() {
            let words = &self.roles.words;
            let header: Vec<&str> = words.iter().filter_map(|&at| self.roles.name(at)).collect();
            self.roles.layout =
                names::layout(&header).or_else(|| Layout::of_rows(&self.head_rows(words)));
        }
        self.finish()
    }

    /// Gives each column that an option names its use.
    fn follow_options(&mut self) -> Result<()> {
        let roles = &mut self.roles;
        let named = roles.header.as_ref().map_or(0, |header| header.names.len());
        let width = self.profile.widest().max(named);
        for (option, name) in self.reading.options.named_columns() {
            let column = header::resolve(option, name, roles.header.as_ref())?;
            if column >= width && (self.profile.rows > 0 || column >= MAX_COLUMNS) {
                let cells = counted(width, "cell");
                return Err(Error::data(message!(
                    (Message::option(option, None)) " asks for column {name}, but the rows have {cells}"
                )));
            }
            match option {
                "columns" => self.picked.push(column),
                "event_column" => roles.words.push(column),
                "id_column" | "case_column" => roles.id = Some(column),
                "count_column" => roles.count = Some(column),
                "label_column" => roles.label = Some(column),
                "rating_column" => roles.rating = Some(column),
                _ => roles.order = Some(column),
            }
            self.free.retain(|&other| other != column);
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Roles> {
        let is_applied = self.reading.purpose == Purpose::Apply;
        let is_file = self.roles.header.as_ref().is_some_and(|header| header.line > 0);
        let is_empty =
            |at: &&usize| is_file && !is_applied && !self.profile.column(**at).is_filled();
        if let Some(&column) = self.roles.words.iter().find(is_empty) {
            return Err(self.empty_column(column));
        }
        let (roles, filled) = (&mut self.roles, self.profile.filled_columns());
        let (used, is_picked) = (roles.used(), !self.picked.is_empty());
        roles.ignored = filled.iter().copied().filter(|column| !used.contains(column)).collect();
        roles.widest = match &roles.header {
            _ if is_picked || roles.pads_rows => usize::MAX,
            Some(header) => header.names.len(),
            None => filled.iter().chain(&used).max().map_or(1, |last| last + 1),
        };
        if let Some(labels) = roles.label.map(|at| self.profile.column(at)) {
            roles.unseen_positive =
                roles.positive.iter().filter(|it| labels.surely_lacks(it)).cloned().collect();
        }
        if is_applied {
            roles.keep_only_inputs(is_picked);
        }
        Ok(self.roles)
    }
}
