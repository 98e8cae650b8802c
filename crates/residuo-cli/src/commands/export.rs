//! `residuo export`

use std::path::PathBuf;

use clap::Args;
use residuo::Result;
use residuo::io::export::{ExportOptions, Format, export};

use super::OneModel;
use crate::console::Console;
use crate::output::Output;

const MATCH_IN_FULL: &str =
    "note: match it in full, as with Python's fullmatch; there $ also matches before a line break";

#[derive(Args)]
pub struct Export {
    #[command(flatten)]
    model: OneModel,
    #[command(flatten)]
    options: ExportOptions,
    /// Write to this file, instead of standard output
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
}

impl Export {
    pub fn run(&self, console: &Console) -> Result<()> {
        let inputs = self.model.inputs();
        let output = inputs.optional_output(&self.output)?.unwrap_or_default();
        if let Output::File(path) = &output {
            for beside in self.options.format.side_files(path) {
                inputs.output(&beside)?;
            }
        }
        let exported = export(&self.model.open(console)?, &self.options, &console.context)?;
        if let Output::File(path) = &output {
            console.note(exported.save(path)?.to_string().trim_end());
            return Ok(());
        }
        console.print(exported.text())?;
        if let Some(symbols) = exported.coverage().filter(|_| self.options.format != Format::Xfst) {
            console.note(&format!("note: it covers {symbols}"));
        }
        match self.options.format {
            Format::Openfst => {
                console.note("note: with -o FILE, the symbol tables are written too")
            }
            Format::Regex => console.note(MATCH_IN_FULL),
            _ => {}
        }
        Ok(())
    }
}
