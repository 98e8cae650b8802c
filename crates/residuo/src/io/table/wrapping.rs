//! Marks around the words of a column: `/slashes/`, `[brackets]`, and lists such as `['a', 'b']`.

use super::memory::UNIT_SEPARATOR;

const MARKS: [[char; 2]; 5] = [['"', '"'], ['/', '/'], ['[', ']'], ['⟨', '⟩'], ['|', '|']];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Wrapping {
    Marks([char; 2]),
    /// Symbols with commas between them in brackets, as Python and JSON write them.
    List,
}

impl Wrapping {
    /// What stands around nearly all of these words, and inside none.
    pub fn of(words: &[&str]) -> Option<Self> {
        let marks = MARKS.into_iter().find(|&marks| {
            let wrapped = words.iter().filter(|word| inside(word, marks).is_some()).count();
            wrapped * 10 > words.len() * 9
        })?;
        let mut insides = words.iter().filter_map(|word| inside(word, marks));
        if marks == ['[', ']'] {
            let is_item = |text: &&str| {
                text.contains(',') || text.starts_with(['"', '\'']) && text.ends_with(['"', '\''])
            };
            let is_nested = |text: &str| items(text).any(|it| it.starts_with(['[', '{']));
            if insides.clone().filter(is_item).count() * 2 > words.len() {
                return (!insides.any(is_nested)).then_some(Self::List);
            }
        }
        (!insides.any(|text| text.contains(marks))).then_some(Self::Marks(marks))
    }

    pub fn opening(self) -> char {
        match self {
            Self::Marks([opening, _]) => opening,
            Self::List => '[',
        }
    }

    /// The word inside. A list is written to `buffer`, with the unit separator between its items.
    pub fn remove<'a>(self, word: &'a str, buffer: &'a mut String) -> &'a str {
        if let Self::Marks(marks) = self {
            return inside(word, marks).map_or(word, str::trim);
        }
        buffer.clear();
        for item in items(inside(word, ['[', ']']).unwrap_or(word)) {
            let unquoted = inside(item, ['"'; 2]).or(inside(item, ['\''; 2])).unwrap_or(item);
            let escaped = item.contains('\\').then(|| serde_json::from_str::<String>(item).ok());
            buffer.extend([escaped.flatten().as_deref().unwrap_or(unquoted), UNIT_SEPARATOR]);
        }
        buffer
    }

    pub fn describe(self) -> String {
        match self {
            Self::Marks([opening, closing]) => format!("{opening}…{closing} taken off"),
            Self::List => "each is a list of symbols".to_owned(),
        }
    }
}

fn inside(word: &str, [opening, closing]: [char; 2]) -> Option<&str> {
    word.strip_prefix(opening)?.strip_suffix(closing)
}

/// The items of a list, still in their quotes.
fn items(list: &str) -> impl Iterator<Item = &str> {
    let mut quote = None;
    let mut previous = ',';
    let ends_item = move |c: char| {
        match quote {
            None if previous == ',' && (c == '"' || c == '\'') => quote = Some(c),
            Some(opening) if c == opening && previous != '\\' => quote = None,
            _ => {}
        }
        previous = if c == ' ' { previous } else { c };
        c == ',' && quote.is_none()
    };
    list.split(ends_item).map(str::trim)
}
