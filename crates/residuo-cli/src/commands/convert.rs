//! `residuo convert`

use std::path::PathBuf;

use clap::Args;
use residuo::Result;
use residuo::model::ConvertOptions;

use super::{OneModel, deliver_model};
use crate::console::Console;

#[derive(Args)]
pub struct Convert {
    #[command(flatten)]
    model: OneModel,
    #[command(flatten)]
    options: ConvertOptions,
    /// Save the model to this file, instead of showing it; - is standard output
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
}

impl Convert {
    pub fn run(&self, console: &Console) -> Result<()> {
        let output = self.model.inputs().optional_output(&self.output)?;
        let model = self.model.open(console)?;
        deliver_model(&model.convert(&self.options, &console.context)?, output, console)
    }
}
