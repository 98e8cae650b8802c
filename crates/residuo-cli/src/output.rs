//! What `-o` names. A command gets an [`Output`] only from its [`Inputs`], before it does any work.

use std::path::{Path, PathBuf};

use residuo::io::table::ReadOptions;
use residuo::io::{check_writable, is_same_file, model_file, write_file};
use residuo::{Error, Learner, Model, Report, Result};

use crate::console::Console;

/// The files that a command reads, each with what a message calls it.
#[derive(Default)]
pub struct Inputs(Vec<(PathBuf, &'static str)>);

impl Inputs {
    pub fn with(mut self, paths: impl IntoIterator<Item: AsRef<Path>>, what: &'static str) -> Self {
        for path in paths {
            let is_standard = path.as_ref() == "-";
            self.0
                .push((if is_standard { "/dev/stdin".into() } else { path.as_ref().into() }, what));
        }
        self
    }

    /// Adds the files that the options of learning and reading name.
    pub fn with_options(self, learners: &[Learner], reading: &ReadOptions) -> Self {
        let learners = learners.iter().map(Learner::as_learn);
        self.with(&reading.inventory, "the inventory")
            .with(learners.clone().filter_map(|learner| learner.features()), "the feature table")
            .with(learners.clone().filter_map(|learner| learner.given()), "the given rules")
            .with(learners.clone().filter_map(|learner| learner.lexicon()), "the lexicon")
            .with(learners.filter_map(|learner| learner.acceptor()), "the learner's automaton")
    }

    /// Refuses a path that is one of the inputs, or cannot be written.
    pub fn output(&self, path: &Path) -> Result<Output> {
        if path == "-" {
            return Ok(Output::Standard);
        }
        if let Some((_, what)) = self.0.iter().find(|(input, _)| is_same_file(input, path))
            && path.is_file()
        {
            let why = format!("{} would replace {what}; name another file", path.display());
            return Err(Error::option("output", why));
        }
        if path != "/dev/null" && is_same_file(path, "/dev/stdout".as_ref()) {
            return Ok(Output::Standard);
        }
        check_writable(path).map(|()| Output::File(path.to_owned()))
    }

    /// The same for an option that may be left out.
    pub fn optional_output(&self, path: &Option<PathBuf>) -> Result<Option<Output>> {
        path.as_deref().map(|path| self.output(path)).transpose()
    }
}

/// Where a result goes.
#[derive(Default, PartialEq, Eq)]
pub enum Output {
    #[default]
    Standard,
    File(PathBuf),
}

impl Output {
    pub fn write(&self, text: &str, console: &Console) -> Result<()> {
        match self {
            Self::Standard => console.print(text),
            Self::File(path) => write_file(path, |file| file.write_all(text.as_bytes())),
        }
    }

    /// Saves a model and prints its summary, as a note if the model takes standard output.
    pub fn save(
        &self,
        model: &Model,
        mut summary: Report,
        json: bool,
        console: &Console,
    ) -> Result<()> {
        let Self::File(path) = self else {
            let mut bytes = Vec::new();
            model_file::write(model, &mut bytes).map_err(crate::console::stdout_error)?;
            console.print(&String::from_utf8_lossy(&bytes))?;
            console.note(Console::format(&summary, json).trim_end());
            return Ok(());
        };
        model_file::save(model, path)?;
        summary.say("Saved", path.display().to_string());
        console.report(&summary, json)
    }
}
