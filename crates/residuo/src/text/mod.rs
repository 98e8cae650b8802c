//! Between text and symbols: normalising, splitting and joining.

mod characters;
mod memo;
mod names;
mod respell;
mod split;
mod word;

pub use characters::characters;
pub(crate) use characters::normalize;
pub use names::Names;
pub use respell::Respeller;
use serde::{Deserialize, Serialize};
pub use split::Splitter;
pub use word::{AsWord, Word};

/// How the empty word is written, in and out.
pub const EMPTY_WORD: &str = "<eps>";

/// What is printed for an input that has no output.
pub const NO_OUTPUT: &str = "<none>";

/// It comes with pasted text, and among tokens counts as the space that it looks like.
pub(crate) const NO_BREAK_SPACE: char = '\u{A0}';

/// How text is split into symbols.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Segmentation {
    /// User-perceived characters, with IPA ties, length marks and superscripts on their base.
    #[default]
    Chars,
    /// Unicode code points.
    Codepoints,
    /// Tokens between runs of spaces.
    Space,
    /// Tokens between copies of this text.
    Separator(String),
    /// The longest match among these symbols.
    Inventory(Vec<String>),
    /// As foma and HFST read text: the longest match among the symbols, or else one code point.
    Longest {
        /// The symbols. Unless a space is one of them, spaces only part them.
        symbols: Vec<String>,
        /// Whether words are written with spaces between their symbols.
        spaced: bool,
    },
}

impl Segmentation {
    /// What stands between two symbols when a word is written.
    pub fn joiner(&self) -> &str {
        match self {
            Self::Space | Self::Longest { spaced: true, .. } => " ",
            Self::Separator(separator) => separator,
            Self::Chars | Self::Codepoints | Self::Inventory(_) | Self::Longest { .. } => "",
        }
    }
}

impl std::fmt::Display for Segmentation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Chars => write!(f, "characters"),
            Self::Codepoints => write!(f, "code points"),
            Self::Space => write!(f, "tokens between spaces"),
            Self::Separator(separator) => write!(f, "tokens between {separator:?}"),
            Self::Inventory(symbols) | Self::Longest { symbols, .. } => {
                write!(f, "longest matches in an inventory of {}", symbols.len())
            }
        }
    }
}

/// How a model splits its inputs and joins its outputs.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Spelling {
    /// For words, and the inputs of pairs.
    pub input: Segmentation,
    /// For the outputs of pairs.
    pub output: Segmentation,
}
