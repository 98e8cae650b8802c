//! Text for people that names options as data, so that each front end can spell them its own way.

use std::fmt::{self, Display};
use std::ops::{Deref, Range};

/// An option that a message names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setting {
    /// The field of the struct of options, such as `id_column`.
    pub name: String,
    /// The value that the message suggests, if any. A list has commas between its items.
    pub value: Option<String>,
}

impl Setting {
    /// As the command spells it: `--id-column 1`, or `-k 2`.
    pub fn as_flag(&self) -> String {
        let dashes = if self.name.len() == 1 { "-" } else { "--" };
        let flag = format!("{dashes}{}", self.name.replace('_', "-"));
        match &self.value {
            Some(value) if value.contains(' ') => format!("{flag} '{value}'"),
            Some(value) => format!("{flag} {value}"),
            None => flag,
        }
    }
}

/// As a field: `` `id_column: 1` ``.
impl Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.value {
            Some(value) => write!(f, "`{}: {value}`", self.name),
            None => write!(f, "`{}`", self.name),
        }
    }
}

/// Text that may name options. It displays them as fields, and [`Message::spelled`] in other ways.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Message {
    pub(crate) text: String,
    pub(crate) mentions: Vec<Mention>,
}

/// Where an option stands in a text.
pub(crate) type Mention = (Range<usize>, Setting);

impl Message {
    /// The name of an option, with the value that is suggested for it.
    pub fn option(name: &str, value: Option<String>) -> Self {
        let setting = Setting { name: name.to_owned(), value };
        let text = setting.to_string();
        Self { mentions: vec![(0..text.len(), setting)], text }
    }

    /// Adds to its end.
    pub fn push(&mut self, more: impl Into<Message>) {
        let more = more.into();
        let offset = self.text.len();
        self.text.push_str(&more.text);
        for (place, setting) in more.mentions {
            self.mentions.push((place.start + offset..place.end + offset, setting));
        }
    }

    /// The messages, with `separator` between them.
    pub fn join(messages: impl IntoIterator<Item: Into<Message>>, separator: &str) -> Self {
        let mut joined = Self::default();
        for (position, message) in messages.into_iter().enumerate() {
            joined.push(if position > 0 { separator } else { "" });
            joined.push(message);
        }
        joined
    }

    /// The options that it names, in order.
    pub fn settings(&self) -> impl Iterator<Item = &Setting> {
        self.mentions.iter().map(|(_, setting)| setting)
    }

    /// The text, with each option written by `spell`, such as [`Setting::as_flag`].
    pub fn spelled(&self, spell: impl Fn(&Setting) -> String) -> String {
        let mut text = String::new();
        let mut copied = 0;
        for (place, setting) in &self.mentions {
            text.push_str(&self.text[copied..place.start]);
            text.push_str(&spell(setting));
            copied = place.end;
        }
        text + &self.text[copied..]
    }
}

impl<Text: Into<String>> From<Text> for Message {
    fn from(text: Text) -> Self {
        Self { text: text.into(), mentions: Vec::new() }
    }
}

impl Deref for Message {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

impl Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// Makes a [`Message`] of format strings, `[option]`, `[option = value]` and `(expression)`.
///
/// ```text
/// message!("{cell} looks like an id; pass " [id_column = 1] " if it is" (more_advice))
/// ```
macro_rules! message {
    (@ $text:literal) => { format!($text) };
    (@ [$option:ident]) => { $crate::Message::option(stringify!($option), None) };
    (@ [$option:ident = $value:expr]) => {
        $crate::Message::option(stringify!($option), Some($value.to_string()))
    };
    (@ ($other:expr)) => { $other };
    ($($piece:tt)+) => {{
        let mut message = $crate::Message::default();
        $(message.push(message!(@ $piece));)+
        message
    }};
}
