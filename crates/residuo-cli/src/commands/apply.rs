//! `residuo apply`

use std::collections::HashSet;
use std::path::PathBuf;

use clap::Args;
use residuo::io::table::{ReadOptions, Source};
use residuo::model::ApplyOptions;
use residuo::{Result, Setting};

use super::OneModel;
use crate::console::{Console, stdout_error};

/// How many different notes are printed, so that a wrong file does not flood the terminal.
const MOST_NOTES: usize = 100;

#[derive(Args)]
pub struct Apply {
    #[command(flatten)]
    model: OneModel,
    /// A file with one input on each line; - is standard input
    #[arg(default_value = "-")]
    input: PathBuf,
    #[command(flatten)]
    options: ApplyOptions,
    #[command(flatten, next_help_heading = "Reading the input")]
    reading: ReadOptions,
}

impl Apply {
    pub fn run(&self, console: &Console) -> Result<()> {
        let model = self.model.open(console)?;
        let (mut lines, mut noted) = (String::new(), HashSet::new());
        let source = Source::from_argument(&self.input);
        console.stream(|out| {
            let (reading, options) = (&self.reading, &self.options);
            let read = residuo::apply(
                &model,
                &source,
                reading,
                options,
                &console.context,
                |applier, queries| {
                    lines.clear();
                    let answered = queries.iter().try_for_each(|query| {
                        applier.write_line(query, &mut lines)?;
                        for note in applier.notes() {
                            if noted.len() < MOST_NOTES && noted.insert(note.clone()) {
                                console.note(&format!("line {}: {note}", query.line));
                            }
                        }
                        Ok(())
                    });
                    out.write_all(lines.as_bytes())
                        .and_then(|()| out.flush())
                        .map_err(stdout_error)?;
                    answered
                },
            )?;
            if !read.entries().is_empty() {
                console.note(read.spelled(Setting::as_flag).to_string().trim_end());
            }
            Ok(())
        })
    }
}
