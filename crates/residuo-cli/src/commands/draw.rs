//! `residuo draw`

use std::path::PathBuf;

use clap::Args;
use residuo::io::draw::{DrawOptions, check_name, draw};
use residuo::{Result, Setting};

use super::OneModel;
use crate::console::Console;

#[derive(Args)]
pub struct Draw {
    #[command(flatten)]
    model: OneModel,
    #[command(flatten)]
    options: DrawOptions,
    /// Write to this file, instead of standard output
    #[arg(short, long, value_name = "OUT.svg")]
    output: Option<PathBuf>,
}

impl Draw {
    pub fn run(&self, console: &Console) -> Result<()> {
        self.output.as_deref().map_or(Ok(()), check_name)?;
        let output = self.model.inputs().optional_output(&self.output)?.unwrap_or_default();
        let picture = draw(&self.model.open(console)?, &self.options, &console.context)?;
        output.write(&picture.svg, console)?;
        if !picture.is_whole {
            let why = "note: there is no room for everything; the picture says what it leaves out";
            let advice = picture.advice.map(|advice| advice.spelled(Setting::as_flag));
            console.note(&advice.map_or(why.to_owned(), |advice| format!("{why}; {advice}")));
        }
        Ok(())
    }
}
