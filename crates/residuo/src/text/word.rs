//! A word as a program holds it: text, or a sequence of symbols.

/// A word as a program holds it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Word<'a> {
    /// Text, which is split into symbols as a file's would be.
    Text(&'a str),
    /// Symbols, such as the events of a trace. They may hold spaces.
    Symbols(Vec<&'a str>),
}

/// Strings are text, and slices, arrays and vectors of strings are symbols.
pub trait AsWord {
    /// The word that this holds.
    fn as_word(&self) -> Word<'_>;
}

impl AsWord for str {
    fn as_word(&self) -> Word<'_> {
        Word::Text(self)
    }
}

impl AsWord for String {
    fn as_word(&self) -> Word<'_> {
        Word::Text(self)
    }
}

impl<Name: AsRef<str>> AsWord for [Name] {
    fn as_word(&self) -> Word<'_> {
        Word::Symbols(self.iter().map(AsRef::as_ref).collect())
    }
}

impl<Name: AsRef<str>, const N: usize> AsWord for [Name; N] {
    fn as_word(&self) -> Word<'_> {
        self[..].as_word()
    }
}

impl<Name: AsRef<str>> AsWord for Vec<Name> {
    fn as_word(&self) -> Word<'_> {
        self[..].as_word()
    }
}

impl<Held: AsWord + ?Sized> AsWord for &Held {
    fn as_word(&self) -> Word<'_> {
        (**self).as_word()
    }
}
