//! `residuo underlying`

use std::path::PathBuf;

use clap::Args;
use residuo::Result;
use residuo::io::table::{ReadOptions, Source, read_words};
use residuo::model::{Lexicon, UnderlyingOptions};
use serde_json::json;

use super::{OneModel, Words};
use crate::console::{Console, stdout_error};

#[derive(Args)]
pub struct Underlying {
    #[command(flatten)]
    model: OneModel,
    /// Give only forms from this file of underlying words, or of stems, prefixes+ and +suffixes
    #[arg(long, value_name = "FILE")]
    lexicon: Option<PathBuf>,
    #[command(flatten)]
    options: UnderlyingOptions,
    /// Print one JSON object for each word
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    words: Words,
}

impl Underlying {
    pub fn run(&self, console: &Console) -> Result<()> {
        let (model, context) = (self.model.open(console)?, &console.context);
        let model = model.phonology().unwrap_or(model);
        let read = |path| {
            read_words(&Source::from_argument(path), &ReadOptions::default(), &model, context)
        };
        let lexicon = self.lexicon.as_ref().map(read).transpose()?.map(Lexicon::from_iter);
        let mut undoer = model.undoer(lexicon.as_ref(), &self.options)?;
        let words = self.words.read(&model, console)?;
        console.stream(|out| {
            words.iter().try_for_each(|word| {
                let found = undoer.underlying(word.as_str(), context)?;
                match self.json {
                    true => writeln!(
                        out,
                        "{}",
                        json!({"surface": word, "forms": found.forms, "more": found.more})
                    ),
                    false => writeln!(out, "{found}"),
                }
                .map_err(stdout_error)
            })
        })
    }
}
