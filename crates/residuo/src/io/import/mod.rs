//! Models from wherever a user keeps them.

mod att;
mod dot;
mod dot_syntax;
mod listing;
mod pattern;
mod thompson;

pub(super) use att::is_flag_diacritic;
pub use att::read_att;
pub use dot::read_dot;
use pattern::Pattern;
use serde::{Deserialize, Serialize};

use super::model_file;
use super::table::{Source, read_text};
use crate::acceptor::symbol_list;
use crate::symbol::Alphabet;
use crate::{Context, Error, Model, Result};

/// What starts an argument that is a pattern, not a file.
const PATTERN_PREFIX: &str = "re:";

/// How to open models.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
pub struct OpenOptions {
    /// What . and negated classes match in a re: pattern, as in a,b,c [default: the symbols that the models name]
    #[cfg_attr(feature = "clap", arg(long, value_name = "SYMBOLS", allow_hyphen_values = true))]
    pub alphabet: Option<String>,
}

/// An argument, before the symbols of the whole command are known.
enum Opened {
    File(Box<Model>),
    Pattern(Box<Pattern>),
}

/// Opens the models that one command names: saved models, AT&T and DOT files, and `re:` patterns.
pub fn open_models(
    arguments: &[&str],
    options: &OpenOptions,
    context: &Context,
) -> Result<Vec<Model>> {
    let given = options.alphabet.as_deref().map(symbol_list);
    let given = given.map(|names| Alphabet::of(names.iter().map(String::as_str)));
    let open = |argument: &&str| match argument.strip_prefix(PATTERN_PREFIX) {
        Some(pattern) => Pattern::parse(pattern, given.as_ref()).map(Box::new).map(Opened::Pattern),
        None => open_file(argument, context).map(Box::new).map(Opened::File),
    };
    let opened: Vec<Opened> = arguments.iter().map(open).collect::<Result<_>>()?;
    let has_pattern = opened.iter().any(|opened| matches!(opened, Opened::Pattern(_)));
    let named = opened.iter().filter(|_| has_pattern).flat_map(|opened| match opened {
        Opened::File(model) => model.alphabet.names(),
        Opened::Pattern(pattern) => pattern.named.names(),
    });
    let universe = given.unwrap_or_else(|| Alphabet::of(named));
    let finish = |opened| match opened {
        Opened::File(model) => Ok(*model),
        Opened::Pattern(pattern) => pattern.compile(&universe, context),
    };
    opened.into_iter().map(finish).collect()
}

/// The acceptor of the whole words that a regular expression matches.
pub fn read_pattern(pattern: &str, options: &OpenOptions, context: &Context) -> Result<Model> {
    Ok(open_models(&[&format!("{PATTERN_PREFIX}{pattern}")], options, context)?.remove(0))
}

/// Reads the contents of a model's file. The ending of its `name` tells AT&T and DOT from JSON.
pub fn read_model(bytes: &[u8], name: &str, context: &Context) -> Result<Model> {
    let lower = name.to_lowercase();
    let read = match lower.strip_suffix(".gz").unwrap_or(&lower).rsplit_once('.') {
        Some((_, "att")) => read_att,
        Some((_, "dot" | "gv")) => read_dot,
        Some((_, "fst" | "hfst" | "hfstol" | "foma")) => {
            let message = "another tool's binary file cannot be read; save it as text named .att, with fstprint, hfst-fst2txt or foma's write att";
            return Err(Error::Model { path: name.to_owned(), message: message.to_owned() });
        }
        _ => return model_file::read(bytes, name),
    };
    let text = read_text(&Source::Bytes { name: name.to_owned(), bytes: bytes.into() })?;
    read(&text, context).map_err(|error| error.in_file(name))
}

fn open_file(path: &str, context: &Context) -> Result<Model> {
    #[cfg(feature = "files")]
    let bytes = std::fs::read(path);
    #[cfg(not(feature = "files"))]
    let bytes: std::io::Result<Vec<u8>> = Err(std::io::ErrorKind::Unsupported.into());
    read_model(&bytes.map_err(|error| Error::io(path, error))?, path, context)
}
