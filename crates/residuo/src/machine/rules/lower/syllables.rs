//! Finding the syllables of a word, and what one of some weight and stress looks like.

use super::junctures::{Demands, Junctures};
use super::{Lowering, every_segment};
use crate::machine::rules::lowered::{BREAK, Case, Edit, Pass, Regex};
use crate::machine::rules::{Segments, Sweep, Syllable, Syllables};
use crate::segments::Sign;
use crate::symbol::Symbol;

/// The sonority of the most sonorous consonants, the glides.
const MOST_SONOROUS: u8 = 4;

/// The pass that puts a [`BREAK`] before each syllable whose boundary is not yet written.
pub fn marking(segments: &Segments<'_>) -> Pass {
    let junctures = Junctures::new(segments, false);
    let set = |symbols: &[Symbol]| Regex::set(symbols.iter().copied());
    let (vowels, consonants) = vowels_and_consonants(segments);
    let segment = Regex::set(every_segment(segments));
    let undotted: Vec<Symbol> = [&junctures.morpheme[..], &junctures.stress].concat();
    let morphemes = set(&junctures.morpheme).star();
    let stress = morphemes.clone().then(set(&junctures.stress));
    let anything =
        Regex::set(every_segment(segments).chain(junctures.passed.clone()).chain([BREAK]));
    let mut cases = Vec::new();
    let mut insert = |left: Vec<Regex>, right: Vec<Regex>| {
        if !left.iter().chain(&right).any(Regex::is_never) {
            cases.push(Case { edit: Edit::Insert(vec![BREAK]), left, right });
        }
    };
    if segments.inventory.syllables == Syllables::Marked {
        insert(vec![segment], vec![stress]);
        return Pass { sweep: Sweep::LeftToRight, cases, between: Vec::new() };
    }
    // A stress mark starts a syllable, but in a word with no dots it may stand just before a vowel.
    let dot = set(&junctures.syllable);
    let before_consonant = [stress.clone(), set(&undotted).star(), set(&consonants)];
    let before_dot = stress.clone().then(anything.clone().star()).then(dot.clone());
    insert(vec![segment.clone()], vec![Regex::sequence(before_consonant).or(before_dot)]);
    insert(vec![dot.clone().then(anything.star()).then(segment)], vec![stress]);

    let coda = set(&undotted).star().then(set(&consonants)).star();
    let nucleus = set(&undotted).star().then(set(&vowels));
    let mut left = vec![set(&vowels).then(coda)];
    let mut right = vec![onset(segments, &consonants, &morphemes).then(nucleus)];
    if !dot.is_never() {
        let dotless = Regex::set(every_segment(segments).chain(undotted).chain([BREAK])).star();
        left.push(Regex::Edge.then(dotless.clone()));
        right.push(dotless.then(Regex::Edge));
    }
    // The sweep meets the longest onset first, and its break then ends the coda.
    insert(left, right);
    Pass { sweep: Sweep::LeftToRight, cases, between: Vec::new() }
}

/// The pass that removes them.
pub fn unmarking() -> Pass {
    let edit = Edit::Rewrite(vec![[(BREAK, Vec::new())].into()]);
    Pass { cases: vec![Case { edit, left: Vec::new(), right: Vec::new() }], ..Pass::default() }
}

/// Any onset that is allowed, with `juncture` before each of its consonants.
fn onset(segments: &Segments<'_>, consonants: &[Symbol], juncture: &Regex) -> Regex {
    let one_of = |symbols: &[Symbol]| juncture.clone().then(Regex::set(symbols.iter().copied()));
    let mut onsets = vec![one_of(consonants)];
    if let Syllables::Onsets(listed) = &segments.inventory.syllables {
        let are_consonants = |onset: &&Vec<Symbol>| onset.iter().all(|it| consonants.contains(it));
        for onset in listed.iter().filter(are_consonants) {
            onsets.push(Regex::sequence(onset.chunks(1).map(one_of)));
        }
        onsets.push(Regex::empty());
    } else {
        let sonorities = segments.sonorities();
        let step = |level: u8| {
            let is_at_level = |it: &Symbol| sonorities.get(it.index()) == Some(&Some(level));
            let members: Vec<Symbol> = consonants.iter().copied().filter(is_at_level).collect();
            one_of(&members).or(Regex::empty())
        };
        onsets.push(Regex::sequence((0..=MOST_SONOROUS).map(step)));
    }
    Regex::choice(onsets)
}

fn vowels_and_consonants(segments: &Segments<'_>) -> (Vec<Symbol>, Vec<Symbol>) {
    every_segment(segments).partition(|&symbol| segments.is_vowel(symbol))
}

/// One symbol of a syllable, or a run of them.
#[derive(Clone, Copy)]
enum Part<'a> {
    One(&'a [Symbol]),
    Run(&'a [Symbol]),
}

/// The syllables that meet some demands, from their first segment to their last, each with what it
/// asks of the juncture before it.
pub fn shapes(lowering: &Lowering<'_>, wanted: Syllable) -> Vec<(Demands, Regex)> {
    let Lowering { segments, junctures, .. } = lowering;
    let (vowels, consonants) = vowels_and_consonants(segments);
    let long = segments.long();
    let (long, short): (Vec<Symbol>, Vec<Symbol>) =
        vowels.iter().partition(|vowel| long.contains(vowel.index()));
    let segment = [&vowels[..], &consonants].concat();
    let in_onset = [&consonants[..], &junctures.morpheme, &junctures.stress].concat();
    let in_rhyme = [&vowels[..], &in_onset].concat();
    let open = match wanted.heavy {
        None => &vowels,
        Some(true) => &long,
        Some(false) => &short,
    };
    let mut rhymes = vec![vec![Part::One(open)]];
    if wanted.heavy != Some(false) {
        rhymes.push(vec![Part::One(&vowels), Part::Run(&in_rhyme), Part::One(&segment)]);
    }
    let onset = [Part::One(&consonants), Part::Run(&in_onset)];

    let column = segments.inventory.column("stress");
    let is_stressed = |symbol: Symbol| {
        junctures.stress.contains(&symbol)
            || column.is_some_and(|stress| segments.sign(symbol, stress) == Some(Sign::Plus))
    };
    let shape = |written: &dyn Fn(&[Part<'_>]) -> Regex, rhyme: &dyn Fn(&[Part<'_>]) -> Regex| {
        written(&onset).then(Regex::choice(rhymes.iter().map(|parts| rhyme(parts))))
    };
    let plain = |parts: &[Part<'_>]| spelt(parts, |_| true);
    let if_any = |parts: &[Part<'_>]| plain(parts).or(Regex::empty());
    match wanted.stressed {
        None => vec![(Demands::SYLLABLE, shape(&if_any, &plain))],
        Some(false) => {
            let weak = |parts: &[Part<'_>]| spelt(parts, |symbol| !is_stressed(symbol));
            let body = shape(&|parts| weak(parts).or(Regex::empty()), &weak);
            vec![(Demands::SYLLABLE | Demands::UNSTRESSED, body)]
        }
        Some(true) => {
            let strong = |parts: &[Part<'_>]| spelt_with_one(parts, is_stressed);
            vec![
                (Demands::SYLLABLE | Demands::STRESSED, shape(&if_any, &plain)),
                (Demands::SYLLABLE, shape(&strong, &plain).or(shape(&if_any, &strong))),
            ]
        }
    }
}

/// The parts, with only the symbols that are `allowed`.
fn spelt(parts: &[Part<'_>], allowed: impl Fn(Symbol) -> bool) -> Regex {
    let set = |symbols: &[Symbol]| Regex::set(symbols.iter().copied().filter(|&it| allowed(it)));
    Regex::sequence(parts.iter().map(|part| match part {
        Part::One(symbols) => set(symbols),
        Part::Run(symbols) => set(symbols).star(),
    }))
}

/// The parts, with at least one symbol that is `needed`.
fn spelt_with_one(parts: &[Part<'_>], needed: impl Fn(Symbol) -> bool) -> Regex {
    Regex::choice(parts.iter().enumerate().map(|(at, &part)| {
        let (Part::One(symbols) | Part::Run(symbols)) = part;
        let run = usize::from(matches!(part, Part::Run(_)));
        Regex::sequence([
            spelt(&parts[..at + run], |_| true),
            spelt(&[Part::One(symbols)], &needed),
            spelt(&parts[at + 1 - run..], |_| true),
        ])
    }))
}
