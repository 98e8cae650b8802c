//! What the user says about reading, and what the job needs from it.

use encoding_rs::Encoding;
use serde::{Deserialize, Serialize};

use super::small::read_inventory;
use crate::corpus::Shape;
use crate::text::{Segmentation, Spelling};
use crate::{Error, Result};

/// A kind of data file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
#[allow(missing_docs, reason = "the names are those of the formats, and help lists them inline")]
#[non_exhaustive]
pub enum Format {
    Lines,
    Tsv,
    Csv,
    Xlsx,
    Abbadingo,
    Pautomac,
}

/// How to read data, where the file does not say. A column is a name or a number from 1.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(feature = "clap", command(about = None, long_about = None))]
#[serde(default, deny_unknown_fields)]
pub struct ReadOptions {
    /// The kind of file, if its name and contents mislead.
    #[cfg_attr(feature = "clap", arg(long, ignore_case = true))]
    pub format: Option<Format>,
    /// The encoding of text that is not UTF-8, such as windows-1252 or macintosh.
    #[cfg_attr(feature = "clap", arg(long, value_name = "NAME"))]
    pub encoding: Option<String>,
    /// The sheet of a workbook, by name or number.
    #[cfg_attr(feature = "clap", arg(long))]
    pub sheet: Option<String>,
    /// The first row names the columns.
    #[cfg_attr(feature = "clap", arg(long))]
    pub header: bool,
    /// Every row is data.
    #[cfg_attr(feature = "clap", arg(long))]
    pub no_header: bool,
    /// The column of words, or those of inputs and outputs, by name or number: UF,SF or 2,3.
    #[cfg_attr(feature = "clap", arg(long, value_delimiter = ','))]
    pub columns: Vec<String>,
    /// The column that names each row.
    #[cfg_attr(feature = "clap", arg(long, value_name = "COLUMN"))]
    pub id_column: Option<String>,
    /// The column that says how often each row occurred.
    #[cfg_attr(feature = "clap", arg(long, value_name = "COLUMN"))]
    pub count_column: Option<String>,
    /// The column that says which words are valid.
    #[cfg_attr(feature = "clap", arg(long, value_name = "COLUMN"))]
    pub label_column: Option<String>,
    /// The labels of valid words, with commas between them; any other marks a counter-example.
    #[cfg_attr(
        feature = "clap",
        arg(long, value_name = "LABELS", value_delimiter = ',', allow_negative_numbers = true)
    )]
    pub positive: Vec<String>,
    /// The column of graded judgements, which eval compares with the model's scores.
    #[cfg_attr(feature = "clap", arg(long, value_name = "COLUMN"))]
    pub rating_column: Option<String>,
    /// In a log with one event on each row: the column that says which trace it is in.
    #[cfg_attr(feature = "clap", arg(long, value_name = "COLUMN"))]
    pub case_column: Option<String>,
    /// In such a log: the column of events.
    #[cfg_attr(feature = "clap", arg(long, value_name = "COLUMN"))]
    pub event_column: Option<String>,
    /// In such a log: a column of numbers or timestamps that orders each trace's events.
    #[cfg_attr(feature = "clap", arg(long, value_name = "COLUMN"))]
    pub order_column: Option<String>,
    /// How words split into symbols: chars, codepoints, space, tab, or a separator such as . or +
    #[cfg_attr(feature = "clap", arg(long, value_name = "HOW"))]
    pub symbols: Option<String>,
    /// Like --symbols, for the inputs of pairs.
    #[cfg_attr(feature = "clap", arg(long, value_name = "HOW"))]
    pub input_symbols: Option<String>,
    /// Like --symbols, for the outputs of pairs.
    #[cfg_attr(feature = "clap", arg(long, value_name = "HOW"))]
    pub output_symbols: Option<String>,
    /// A file that lists symbols such as ch and ts; words are split by the longest match.
    #[cfg_attr(feature = "clap", arg(long, value_name = "FILE"))]
    pub inventory: Option<String>,
}

impl ReadOptions {
    /// Every column that an option names, with the option.
    pub(super) fn named_columns(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let single = [
            ("id_column", &self.id_column),
            ("count_column", &self.count_column),
            ("label_column", &self.label_column),
            ("rating_column", &self.rating_column),
            ("case_column", &self.case_column),
            ("event_column", &self.event_column),
            ("order_column", &self.order_column),
        ];
        let single = single.into_iter().filter_map(|(option, name)| Some((option, name.as_ref()?)));
        let listed = self.columns.iter().map(|name| ("columns", name));
        listed.chain(single).map(|(option, name)| (option, name.trim()))
    }

    /// Whether the options make sense only for a file of several columns.
    pub(super) fn need_columns(&self) -> bool {
        self.named_columns().next().is_some() || !self.positive.is_empty()
    }
}

/// Why data is read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Learn,
    Evaluate,
    /// Only the inputs matter, and a blank line is one.
    Apply,
}

/// The checked options, with what the job knows beforehand.
pub(super) struct Reading<'a> {
    pub options: &'a ReadOptions,
    pub purpose: Purpose,
    pub shape: Option<Shape>,
    pub encoding: Option<&'static Encoding>,
    /// The spelling of the model that will be given the data.
    pub stored: Option<&'a Spelling>,
    /// How the options say that inputs, and outputs, are written.
    pub given: [Option<Segmentation>; 2],
}

impl<'a> Reading<'a> {
    pub fn new(
        options: &'a ReadOptions,
        purpose: Purpose,
        shape: Option<Shape>,
        stored: Option<&'a Spelling>,
    ) -> Result<Self> {
        if options.header && options.no_header {
            return Err(Error::option(
                "header",
                message!("it contradicts " [no_header] "; give one of them"),
            ));
        }
        let encoding = options.encoding.as_deref().map(encoding).transpose()?;
        // Repeating the option that a model was learned with changes nothing.
        let is_stored = |how: &_| stored.is_some_and(|own| own.input == *how || own.output == *how);
        let both = both_sides(options)?.filter(|how| !is_stored(how));
        let side = |name, how: &Option<String>| match how {
            Some(how) => segmentation(name, how).map(Some),
            None => Ok(both.clone()),
        };
        let given = [
            side("input_symbols", &options.input_symbols)?,
            side("output_symbols", &options.output_symbols)?,
        ];
        Ok(Self { options, purpose, shape, encoding, stored, given })
    }

    /// Refuses options on symbols that could have no effect.
    pub fn check_symbols(&self, shape: Shape) -> Result<()> {
        let names_outputs = self.options.output_symbols.is_some();
        let differs = self.stored.is_some_and(|own| self.given[1].as_ref() != Some(&own.output));
        let (option, message) = match shape {
            Shape::Morphology if self.given.iter().any(Option::is_some) => {
                ("symbols", message!("morph reads whole forms, so options on symbols do not apply"))
            }
            Shape::Words if names_outputs => {
                ("output_symbols", message!("words have no outputs; use "[symbols]))
            }
            Shape::Pairs if names_outputs && differs && self.purpose == Purpose::Apply => {
                ("output_symbols", message!("a model writes its outputs as its training data did"))
            }
            _ => return Ok(()),
        };
        Err(Error::option(option, message))
    }

    /// How the options say that each side that is read is written.
    pub fn given_for(&self, shape: Shape) -> [Option<Segmentation>; 2] {
        let [input, output] = self.given.clone();
        [input, output.filter(|_| shape == Shape::Pairs && self.purpose != Purpose::Apply)]
    }

    /// Whether this character stands between the symbols of a word.
    pub fn splits_words_at(&self, separator: u8) -> bool {
        let how = self.given[0].as_ref().or(self.stored.map(|spelling| &spelling.input));
        how.is_some_and(|how| how.joiner().as_bytes() == [separator])
    }
}

fn encoding(label: &str) -> Result<&'static Encoding> {
    let label = if label.eq_ignore_ascii_case("latin-1") { "latin1" } else { label };
    Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
        let known = "windows-1252, macintosh, utf-16le, koi8-r or shift_jis";
        Error::option("encoding", format!("{label} is not known; give a name such as {known}"))
    })
}

fn both_sides(options: &ReadOptions) -> Result<Option<Segmentation>> {
    match (&options.symbols, &options.inventory) {
        (Some(_), Some(_)) => Err(Error::option(
            "inventory",
            message!("it contradicts " [symbols] "; give one of them"),
        )),
        (Some(how), None) => segmentation("symbols", how).map(Some),
        (None, Some(path)) => Ok(Some(Segmentation::Inventory(read_inventory(path)?))),
        (None, None) => Ok(None),
    }
}

fn segmentation(option: &str, how: &str) -> Result<Segmentation> {
    match how {
        "chars" => Ok(Segmentation::Chars),
        "codepoints" => Ok(Segmentation::Codepoints),
        "space" | " " => Ok(Segmentation::Space),
        "tab" | "\\t" => Ok(Segmentation::Separator("\t".to_owned())),
        // A word here is a misspelt choice, and would make one symbol of every whole row.
        _ if how.len() != 1 && how.chars().all(|c| c.is_ascii_alphabetic()) => Err(Error::option(
            option,
            format!("`{how}` is not chars, codepoints, space, tab, or a separator such as . or +"),
        )),
        _ if how.contains(['\n', '\r']) => {
            Err(Error::option(option, "a line break ends a row, so it cannot separate symbols"))
        }
        _ => Ok(Segmentation::Separator(how.to_owned())),
    }
}
