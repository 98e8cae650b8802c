//! Reading a file, and writing its rows briefly.

use residuo::corpus::{Row, Rows, Shape};
use residuo::io::table::{Dataset, Expected, ReadOptions, Source};
use residuo::symbol::{Alphabet, Symbol};
use residuo::text::{Spelling, Splitter};
use residuo::{Context, Report, Result};
use serde_json::Value;

/// A file, with the options and the expectations that it is read with.
#[derive(Clone)]
pub struct Reading {
    pub sources: Vec<Source>,
    pub options: ReadOptions,
    pub expected: Expected,
}

pub fn source(name: &str, bytes: impl AsRef<[u8]>) -> Source {
    Source::Bytes { name: name.to_owned(), bytes: bytes.as_ref().into() }
}

pub fn of(source: Source) -> Reading {
    Reading { sources: vec![source], options: Default::default(), expected: Default::default() }
}

pub fn text(bytes: impl AsRef<[u8]>) -> Reading {
    of(source("data.txt", bytes))
}

pub fn csv(bytes: impl AsRef<[u8]>) -> Reading {
    of(source("data.csv", bytes))
}

impl Reading {
    pub fn with(&self, options: Value) -> Self {
        Self { options: serde_json::from_value(options).unwrap(), ..self.clone() }
    }

    pub fn as_shape(&self, shape: Shape) -> Self {
        Self { expected: Expected { shape: Some(shape), ..self.expected.clone() }, ..self.clone() }
    }

    pub fn for_model(&self, spelling: Spelling) -> Self {
        let expected = Expected { spelling: Some(spelling), ..self.expected.clone() };
        Self { expected, ..self.clone() }
    }

    pub fn and(mut self, source: Source) -> Self {
        self.sources.push(source);
        self
    }

    /// Each row as `id: a·b>c ×2 invalid ~0.5`, without the parts that it lacks; and the report.
    pub fn try_read(&self) -> Result<(Vec<String>, Report)> {
        let context = Context::default();
        let data = Dataset::open(&self.sources, &self.options, self.expected.clone(), &context)?;
        let (mut splitter, mut rows) =
            (Splitter::new(data.spelling(), Alphabet::default())?, Vec::new());
        data.replay(&context, &mut |row| {
            brief(row, data.shape(), &mut splitter).map(|row| rows.push(row))
        })?;
        Ok((rows, data.report()))
    }

    #[track_caller]
    pub fn rows(&self) -> Vec<String> {
        self.try_read().map_err(|error| error.to_string()).unwrap().0
    }

    #[track_caller]
    pub fn gives(&self, rows: &[&str]) -> &Self {
        assert_eq!(self.rows(), rows);
        self
    }

    #[track_caller]
    pub fn says(&self, phrases: &[&str]) -> &Self {
        has_all(
            &self.try_read().unwrap().1.spelled(residuo::Setting::as_flag).to_string(),
            phrases,
        );
        self
    }

    #[track_caller]
    pub fn refuses(&self, phrases: &[&str]) -> &Self {
        has_all(
            &crate::support::worded(self.try_read().map(|(rows, _)| rows.len()).unwrap_err()),
            phrases,
        );
        self
    }
}

#[track_caller]
pub fn has_all(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(phrase), "{phrase:?} is not in:\n{text}");
    }
}

fn brief(row: &Row<'_>, shape: Shape, splitter: &mut Splitter) -> Result<String> {
    let (mut input, mut output) = (Vec::new(), Vec::new());
    splitter.input(row.input, &mut input)?;
    splitter.output(row.output, &mut output)?;
    let spelt = |word: &[Symbol]| {
        word.iter().map(|&symbol| splitter.alphabet().name(symbol)).collect::<Vec<_>>().join("·")
    };
    let mut text = row.id.map_or_else(String::new, |id| format!("{id}: "));
    text += &match shape {
        Shape::Words => spelt(&input),
        Shape::Pairs => format!("{}>{}", spelt(&input), spelt(&output)),
        _ => row.cells.join("\t"),
    };
    text.extend((row.count != 1).then(|| format!(" ×{}", row.count)));
    text.extend((!row.valid).then_some(" invalid"));
    text.extend(row.rating.map(|rating| format!(" ~{rating}")));
    Ok(text)
}
