//! A bound on work whose size the number of states does not show.

use crate::context::DEFAULT_MAX_STATES;
use crate::report::thousands;
use crate::{Context, Error, Result};

/// The steps that a job may take for each state that it is allowed: a few seconds in all.
const STEPS_PER_STATE: usize = 500;

/// The steps that a job may still take. A step is a few nanoseconds, such as following one arc.
///
/// Counting steps, not time, makes the outcome the same on every machine.
pub struct Budget<'a> {
    context: &'a Context,
    doing: &'a str,
    limit: usize,
    spent: usize,
}

impl<'a> Budget<'a> {
    /// The usual budget, which grows with the limit on states, for a job such as `determinising`.
    pub fn new(doing: &'a str, context: &'a Context) -> Self {
        let limit = context.max_states.max(DEFAULT_MAX_STATES).saturating_mul(STEPS_PER_STATE);
        Self::of(limit, doing, context)
    }

    /// A budget of `limit` steps.
    pub fn of(limit: usize, doing: &'a str, context: &'a Context) -> Self {
        Self { context, doing, limit, spent: 0 }
    }

    /// The limits and cancellation of the whole job.
    pub fn context(&self) -> &'a Context {
        self.context
    }

    /// The same budget with more steps, such as an allowance for the size of the input.
    pub fn plus(self, steps: usize) -> Self {
        Self { limit: self.limit.saturating_add(steps), ..self }
    }

    /// How many steps are left.
    pub fn left(&self) -> usize {
        self.limit.saturating_sub(self.spent)
    }

    /// Takes some steps. Fails with [`Error::Undecided`] past the limit, or if the job is cancelled.
    #[inline]
    pub fn spend(&mut self, steps: usize) -> Result<()> {
        self.spent = self.spent.saturating_add(steps);
        if self.spent > self.limit { Err(self.exhausted()) } else { self.context.check() }
    }

    /// Gives a part of the job at most `steps` of this budget; `None` if they were not enough.
    pub fn attempt<T>(
        &mut self,
        steps: usize,
        part: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<Option<T>> {
        let mut share = Self::of(steps.min(self.left()), self.doing, self.context);
        let outcome = part(&mut share);
        self.spend(share.spent)?;
        match outcome {
            Err(Error::Undecided(_)) => Ok(None),
            outcome => outcome.map(Some),
        }
    }

    #[cold]
    fn exhausted(&self) -> Error {
        let (doing, limit) = (self.doing, thousands(self.limit));
        Error::Undecided(message!(
            "over the limit of {limit} steps while {doing}; a higher " [max_states] " raises it"
        ))
    }
}
