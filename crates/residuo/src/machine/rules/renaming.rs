//! The same rules over another alphabet.

use super::{Base, Class, Clause, Element, Inventory, Rules, Source, Syllables, Tier};
use crate::symbol::Symbol;

impl Rules {
    /// The rules with each symbol replaced by the one at its position of `renaming`, which holds
    /// each symbol of the new alphabet once.
    pub(crate) fn reordered(mut self, renaming: &[Symbol]) -> Self {
        let renaming = Renaming(renaming);
        for rule in &mut self.rules {
            rule.example.iter_mut().for_each(|example| renaming.word(example));
            rule.clauses.iter_mut().for_each(|clause| renaming.clause(clause));
        }
        renaming.inventory(&mut self.inventory);
        self
    }
}

struct Renaming<'a>(&'a [Symbol]);

impl Renaming<'_> {
    fn word(&self, word: &mut [Symbol]) {
        word.iter_mut().for_each(|symbol| *symbol = self.0[symbol.index()]);
    }

    fn inventory(&self, inventory: &mut Inventory) {
        for symbols in inventory.attested.iter_mut().chain([&mut inventory.added]) {
            self.word(symbols);
            symbols.sort_unstable();
        }
        for (row, symbol) in inventory.values.clone().into_iter().zip(self.0) {
            inventory.values[symbol.index()] = row;
        }
        inventory.classes.iter_mut().for_each(|named| self.class(&mut named.class));
        if let Syllables::Onsets(onsets) = &mut inventory.syllables {
            onsets.iter_mut().for_each(|onset| self.word(onset));
        }
    }

    fn clause(&self, clause: &mut Clause) {
        for change in &mut clause.changes {
            change.target.iter_mut().for_each(|segment| self.class(&mut segment.class));
            for piece in &mut change.result {
                if let Source::Symbol(symbol) = &mut piece.source {
                    *symbol = self.0[symbol.index()];
                }
            }
        }
        for environment in &mut clause.environments {
            self.pattern(&mut environment.left);
            self.pattern(&mut environment.right);
            if let Some(Tier::Of(class) | Tier::BlockedBy(class)) = &mut environment.tier {
                self.class(class);
            }
        }
    }

    fn pattern(&self, pattern: &mut [Element]) {
        for element in pattern {
            match element {
                Element::Segment(segment) => self.class(&mut segment.class),
                Element::Optional(inner) | Element::Repeated(inner) => self.pattern(inner),
                Element::Choice(patterns) => patterns.iter_mut().for_each(|it| self.pattern(it)),
                Element::WordEdge
                | Element::MorphemeEdge
                | Element::SyllableEdge
                | Element::Syllable(_)
                | Element::Stretch => {}
            }
        }
    }

    fn class(&self, class: &mut Class) {
        for term in class.terms.iter_mut().chain(&mut class.except) {
            if let Base::Symbol(symbol) = &mut term.base {
                *symbol = self.0[symbol.index()];
            }
        }
    }
}
