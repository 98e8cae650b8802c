//! `residuo compose`

use std::path::PathBuf;

use clap::Args;
use residuo::Result;

use super::{TwoModels, deliver_model};
use crate::console::Console;

#[derive(Args)]
pub struct Compose {
    #[command(flatten)]
    models: TwoModels,
    /// Save the model to this file, instead of showing it; - is standard output
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
}

impl Compose {
    pub fn run(&self, console: &Console) -> Result<()> {
        let output = self.models.inputs().optional_output(&self.output)?;
        let (a, b) = self.models.open(console)?;
        deliver_model(&a.compose(&b, &console.context)?, output, console)
    }
}
