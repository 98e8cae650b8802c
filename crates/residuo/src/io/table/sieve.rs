//! The rows that are not data: comments, and those that a filter leaves out.

use super::memory::Table;

/// Which of the rows that start with `#` are comments.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Comments {
    #[default]
    None,
    /// Those of one cell in a table of several, as `#` is also a symbol.
    OneCell,
    All,
}

impl Comments {
    /// `#` starts a comment unless the rows use it as a symbol.
    pub fn of(head: &Table) -> Self {
        let rows: Vec<Vec<&str>> = head.filled_rows().map(|(_, cells)| cells).collect();
        let (marked, others): (Vec<_>, Vec<_>) = rows.iter().partition(|it| it[0].starts_with('#'));
        let starts_a_word = |text: &str| text[1..].starts_with(|c| c != ' ' && c != '#');
        let words = marked.iter().filter(|cells| starts_a_word(cells[0])).count();
        let is_symbol = others.is_empty()
            || (words > 1 && words * 10 > rows.len())
            || others.iter().any(|cells| cells.iter().take(2).any(|cell| cell.contains('#')));
        if is_symbol { Self::beside_symbol(head) } else { Self::All }
    }

    /// The comments of a file in which `#` is a symbol.
    pub fn beside_symbol(head: &Table) -> Self {
        let wide = head.filled_rows().filter(|(_, cells)| filled(cells) > 1).count();
        if 2 * wide > head.filled_rows().count() { Self::OneCell } else { Self::None }
    }

    /// Whether a row that is not blank is a comment, or a line drawn under a header.
    #[inline(always)]
    pub fn include(self, cells: &[&str]) -> bool {
        match (self, cells[0].as_bytes()) {
            (Self::None, _) => false,
            (_, [b'#', ..]) => self == Self::All || filled(cells) == 1,
            (_, [b';', b';', b';'] | [b';', b';', b';', b' ', ..]) => true,
            (_, [] | [b'-' | b':', ..]) => is_rule(cells),
            _ => false,
        }
    }
}

#[cold]
fn is_rule(cells: &[&str]) -> bool {
    let is_line = |cell: &&str| cell.contains("---") && cell.trim_matches(['-', ':']).is_empty();
    filled(cells) > 1 && cells.iter().filter(|cell| !cell.is_empty()).all(is_line)
}

/// How many cells have something in them.
pub(super) fn filled(cells: &[&str]) -> usize {
    cells.iter().filter(|cell| !cell.is_empty()).count()
}

/// The values that some columns must have.
#[derive(Clone, Debug, Default)]
pub(super) struct Filter {
    pub wanted: Vec<(usize, String)>,
}

impl Filter {
    /// Whether each column that is named has one of the values given for it.
    #[inline]
    pub fn keeps(&self, cells: &[&str]) -> bool {
        self.wanted.iter().all(|&(column, _)| {
            let cell = cells.get(column).copied().unwrap_or_default();
            self.wanted.iter().any(|(other, value)| *other == column && value == cell)
        })
    }
}
