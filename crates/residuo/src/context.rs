//! The one value that carries limits, progress and cancellation through a job.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::{Error, Result};

/// The most symbols in one word.
pub const MAX_WORD_LENGTH: usize = 1_000_000;
/// The most distinct symbols in one model.
pub const MAX_SYMBOLS: usize = 1_000_000;
/// The default for [`Context::max_states`].
pub const DEFAULT_MAX_STATES: usize = 1_000_000;
/// How many transitions a construction may make for each state that it is allowed.
const TRANSITIONS_PER_STATE: usize = 64;

/// Hears the name of the current stage, the work done, and the total where it is known.
type Listener = dyn Fn(&str, u64, Option<u64>) + Send + Sync;

/// Limits, progress and cancellation for one job. Clones share the cancellation flag.
#[derive(Clone)]
pub struct Context {
    /// The most states that determinising, composing or expanding a machine may make.
    pub max_states: usize,
    cancelled: Arc<AtomicBool>,
    listener: Option<Arc<Listener>>,
}

impl Default for Context {
    fn default() -> Self {
        Self { max_states: DEFAULT_MAX_STATES, cancelled: Arc::default(), listener: None }
    }
}

impl Context {
    /// The same context with another limit on states.
    pub fn with_max_states(&self, max_states: usize) -> Self {
        Self { max_states, ..self.clone() }
    }

    /// The same context, telling `listener` the stage, the work done and the total.
    pub fn with_progress(
        &self,
        listener: impl Fn(&str, u64, Option<u64>) + Send + Sync + 'static,
    ) -> Self {
        Self { listener: Some(Arc::new(listener)), ..self.clone() }
    }

    /// Makes the job fail soon with [`Error::Interrupted`]. Any thread may call this.
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    /// Fails if the job was cancelled. It is cheap, and every long loop calls it.
    #[inline]
    pub fn check(&self) -> Result<()> {
        if self.cancelled.load(Ordering::Relaxed) { Err(Error::Interrupted) } else { Ok(()) }
    }

    /// Reports progress, and fails if the job was cancelled. Call it by the batch, not by the row.
    pub fn progress(&self, stage: &str, done: u64, total: Option<u64>) -> Result<()> {
        if let Some(listener) = &self.listener {
            listener(stage, done, total);
        }
        self.check()
    }

    /// Fails if a construction, named as in `determinising`, has grown too large or was cancelled.
    #[inline]
    pub fn check_size(&self, doing: &str, states: usize, transitions: usize) -> Result<()> {
        let max_states = self.max_states.min(u32::MAX as usize - 1);
        let max_transitions =
            max_states.max(DEFAULT_MAX_STATES).saturating_mul(TRANSITIONS_PER_STATE);
        let max_transitions = max_transitions.min(u32::MAX as usize - 1);
        let (what, limit) = if states > max_states {
            ("states", max_states)
        } else if transitions > max_transitions {
            ("transitions", max_transitions)
        } else {
            return self.check();
        };
        let what = format!("{what} while {doing}");
        Err(Error::Limit { what: what.into(), limit, option: Some("max_states") })
    }
}
