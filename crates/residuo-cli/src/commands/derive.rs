//! `residuo derive`

use clap::Args;
use residuo::Result;
use residuo::model::DeriveOptions;

use super::{OneModel, Words};
use crate::console::Console;

#[derive(Args)]
pub struct Derive {
    #[command(flatten)]
    model: OneModel,
    #[command(flatten)]
    options: DeriveOptions,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    words: Words,
}

impl Derive {
    pub fn run(&self, console: &Console) -> Result<()> {
        let model = self.model.open(console)?;
        let model = model.phonology().unwrap_or(model);
        model.rules()?;
        let derivations =
            model.derivations(&self.words.read(&model, console)?, &console.context)?;
        console.report(&derivations.report(&self.options), self.json)
    }
}
