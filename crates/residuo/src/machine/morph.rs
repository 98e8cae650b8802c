//! A model of inflection as a kind of machine. It keeps its own letters, and has no alphabet.

use super::{Kind, Ranker, Ranking, ShowOptions};
use crate::answer::{ApplyOptions, Ranked, Trial};
use crate::corpus::{Rows, Shape};
use crate::morph::Morph;
use crate::symbol::Alphabet;
use crate::text::Names;
use crate::{Context, Report, Result};

impl Kind for Morph {
    fn check(&self, _: &Alphabet) -> Result<(), String> {
        Morph::check(self)
    }

    fn headline(&self, _: Names<'_>) -> String {
        Morph::headline(self)
    }

    fn describe(&self, _: Names<'_>, options: &ShowOptions, _: &Context) -> Result<Report> {
        Ok(Morph::describe(self, options.at_most(12)))
    }
}

impl Ranking for Morph {
    fn shape(&self) -> Shape {
        Shape::Morphology
    }

    fn ranker<'a>(&'a self, _: Names<'a>) -> Result<Box<dyn Ranker + 'a>> {
        Ok(Box::new(self))
    }

    fn trials(
        &self,
        rows: &dyn Rows,
        _: Names<'_>,
        options: &ApplyOptions,
        context: &Context,
    ) -> Result<Vec<Trial>> {
        self.try_rows(rows, options, context)
    }
}

impl Ranker for &Morph {
    fn rank(&mut self, input: &str, options: &ApplyOptions) -> Result<Ranked> {
        self.respond(input, options)
    }
}
