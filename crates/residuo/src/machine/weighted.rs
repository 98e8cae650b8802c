//! A weighted model of pairs as a kind of machine.

use super::{Kind, ShowOptions};
use crate::symbol::Alphabet;
use crate::text::Names;
use crate::weighted::Weighted;
use crate::{Context, Report, Result};

impl Kind for Weighted {
    fn check(&self, alphabet: &Alphabet) -> Result<(), String> {
        Weighted::check(self, alphabet).map_err(str::to_owned)
    }

    fn headline(&self, _: Names<'_>) -> String {
        Weighted::headline(self)
    }

    fn describe(&self, names: Names<'_>, options: &ShowOptions, _: &Context) -> Result<Report> {
        Ok(Weighted::describe(self, names, options.all))
    }
}
