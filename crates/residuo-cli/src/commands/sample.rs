//! `residuo sample`

use std::path::PathBuf;

use clap::Args;
use residuo::Result;
use residuo::model::SampleOptions;

use super::OneModel;
use crate::console::Console;
use crate::output::Output;

#[derive(Args)]
pub struct Sample {
    #[command(flatten)]
    model: OneModel,
    #[command(flatten)]
    options: SampleOptions,
    /// Write to this file, instead of standard output
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
}

impl Sample {
    pub fn run(&self, console: &Console) -> Result<()> {
        let output = self.model.inputs().optional_output(&self.output)?.unwrap_or_default();
        let model = self.model.open(console)?;
        if output == Output::Standard {
            return console.stream(|out| {
                model.sample(&self.options, &console.context, &mut |line| {
                    writeln!(out, "{line}").map_err(crate::console::stdout_error)
                })
            });
        }
        let mut text = String::new();
        model.sample(&self.options, &console.context, &mut |line| {
            text.extend([line, "\n"]);
            Ok(())
        })?;
        output.write(&text, console)
    }
}
