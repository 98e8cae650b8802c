//! `residuo features`

use clap::Args;
use residuo::Result;
use residuo::segments::ipa::{FeatureOptions, listing};

use crate::console::Console;

#[derive(Args)]
pub struct Features {
    /// Symbols of the IPA, or words of them [default: the whole chart]
    symbols: Vec<String>,
    #[command(flatten)]
    options: FeatureOptions,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

impl Features {
    pub fn run(&self, console: &Console) -> Result<()> {
        console.report(&listing(&self.symbols, &self.options)?, self.json)
    }
}
