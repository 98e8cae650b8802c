//! Results on standard output; notes and a progress bar on standard error.

use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use residuo::{Context, Error, Report, Result, Setting};

/// Work that ends sooner than this shows no bar.
const PATIENCE: Duration = Duration::from_millis(400);

pub struct Console {
    pub context: Context,
    bar: ProgressBar,
}

impl Console {
    pub fn new(context: &Context) -> Self {
        let bar = ProgressBar::with_draw_target(None, ProgressDrawTarget::stderr());
        if !io::stderr().is_terminal() {
            return Self { context: context.clone(), bar };
        }
        let style = |template| ProgressStyle::with_template(template).expect("a valid template");
        let measured = style("{msg} [{bar:30}] {percent}% {elapsed}").progress_chars("=> ");
        let open_ended = style("{msg} {spinner} {elapsed}");
        let (shown, started) = (bar.clone(), Instant::now());
        let context = context.with_progress(move |stage, done, total| {
            if started.elapsed() > PATIENCE {
                shown.set_style(if total.is_some() {
                    measured.clone()
                } else {
                    open_ended.clone()
                });
                shown.set_message(stage.to_owned());
                shown.update(|state| {
                    state.set_len(total.unwrap_or(done));
                    state.set_pos(done);
                });
            }
        });
        Self { context, bar }
    }

    /// Writes a result.
    pub fn print(&self, text: &str) -> Result<()> {
        self.stream(|out| out.write_all(text.as_bytes()).map_err(stdout_error))
    }

    /// Writes a report, as text or as JSON.
    pub fn report(&self, report: &Report, json: bool) -> Result<()> {
        if json {
            self.print(&format!("{:#}\n", serde_json::Value::Object(report.facts().clone())))
        } else {
            self.print(&report.spelled(Setting::as_flag).to_string())
        }
    }

    /// Lets `write` stream results to standard output.
    pub fn stream(&self, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        self.bar.finish_and_clear();
        self.bar.set_draw_target(ProgressDrawTarget::hidden());
        let mut out = io::BufWriter::new(io::stdout().lock());
        write(&mut out)?;
        out.flush().map_err(stdout_error)
    }

    /// Writes a result to a file if one is named, and otherwise to standard output.
    pub fn deliver(&self, text: &str, path: Option<&Path>) -> Result<()> {
        match path {
            Some(path) => residuo::io::write_file(path, |file| file.write_all(text.as_bytes())),
            None => self.print(text),
        }
    }

    /// Tells the user something that is not a result.
    pub fn note(&self, text: &str) {
        self.bar.finish_and_clear();
        _ = writeln!(io::stderr(), "{text}");
    }
}

pub fn stdout_error(error: io::Error) -> Error {
    Error::io("cannot write to standard output", error)
}
