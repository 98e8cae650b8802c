//! Taking a symbol apart into a letter of the chart and its diacritics.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::compose;

use super::Tradition;
use super::chart::{self, AMERICANIST, LIGATURES, Letter, SUPERSCRIPTS, VARIANTS, in_ipa};
use super::features::*;
use super::marks::{self, LENGTH, MARKS, PRENASAL_SIGN};

/// No segment is written with more code points than this.
const LONGEST: usize = 24;
const NASAL_SUPERSCRIPTS: &str = "ⁿᵐᵑᶮᶬᶯᶰ";

/// How the two letters of an affricate or a double articulation are joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Join {
    Tie(char),
    SideBySide,
    Ligature,
    Superscript,
}

/// A symbol in parts, with all that is needed to write another in the same style.
#[derive(Clone, Default)]
pub struct Parts {
    pub bundle: Bundle,
    /// Positions in [`MARKS`], in the order written.
    pub marks: Vec<usize>,
    /// Diacritics that change no feature.
    pub details: String,
    /// What follows the first vowel of a diphthong.
    pub offglide: String,
    pub join: Option<Join>,
    pub is_americanist: bool,
    pub has_script_g: bool,
    /// Whether length is written by doubling the letter.
    pub is_doubled: bool,
    /// Whether prenasalisation is written with a whole letter, as in `mb`.
    pub has_nasal_letter: bool,
}

/// One letter as written, with the signs that follow it.
struct Written {
    letter: char,
    /// Where it stands among the code points.
    start: usize,
    signs: Vec<char>,
}

/// The parts of a symbol, if it is one segment of the IPA.
pub fn read(symbol: &str, tradition: Tradition) -> Option<Parts> {
    let signs: Vec<char> = symbol.nfd().take(LONGEST + 1).collect();
    if signs.len() > LONGEST {
        return None;
    }
    let mut parts = Parts { has_script_g: symbol.contains('ɡ'), ..Parts::default() };
    let mut rest = signs.as_slice();
    while let Some(mark) = rest.first().and_then(|&sign| leading_mark(sign)) {
        parts.marks.push(mark);
        rest = &rest[1..];
    }
    let mut written = parts.split(rest)?;
    let mut names = Vec::new();
    for letter in &mut written {
        names.push(parts.name_in_ipa(letter, tradition)?);
    }
    let (base, used) = parts.base(&names)?;
    for letter in &written[..used] {
        letter.signs.iter().for_each(|&sign| parts.add_sign(sign));
    }
    if let Some(first) = written.get(used) {
        parts.offglide = rest[first.start..].iter().collect();
    }
    parts.bundle = parts.marked(base.bundle, &parts.marks);
    Some(parts)
}

fn leading_mark(sign: char) -> Option<usize> {
    marks::find(if NASAL_SUPERSCRIPTS.contains(sign) { PRENASAL_SIGN } else { sign }, true)
}

impl Parts {
    /// The features of a base with these marks, whatever their order, and with this offglide.
    pub fn marked(&self, base: Bundle, marks: &[usize]) -> Bundle {
        let base = if self.offglide.is_empty() { base } else { base.with(DIPHTHONG | LONG) };
        let in_order = MARKS.iter().enumerate().filter(|(mark, _)| marks.contains(mark));
        in_order.fold(base, |bundle, (_, mark)| (mark.effect)(bundle))
    }

    fn split(&mut self, signs: &[char]) -> Option<Vec<Written>> {
        let mut written: Vec<Written> = Vec::new();
        for (start, &sign) in signs.iter().enumerate() {
            let release = in_ipa(SUPERSCRIPTS, sign.encode_utf8(&mut [0; 4]));
            if let Some(letter) = release.and_then(|release| release.chars().next()) {
                written.last()?;
                self.join = Some(Join::Superscript);
                written.push(Written { letter, start, signs: Vec::new() });
            } else if matches!(sign, '\u{361}' | '\u{35C}') {
                self.join = Some(Join::Tie(sign));
            } else if marks::find(sign, false).is_some() || marks::is_detail(sign) {
                written.last_mut()?.signs.push(sign);
            } else {
                written.push(Written { letter: sign, start, signs: Vec::new() });
            }
        }
        if written.len() > 1 {
            self.join.get_or_insert(Join::SideBySide);
        }
        Some(written)
    }

    /// The chart's name for a letter, which takes any sign that is part of it, as in `ç` or `š`.
    fn name_in_ipa(&mut self, written: &mut Written, tradition: Tradition) -> Option<&'static str> {
        for (position, &sign) in written.signs.iter().enumerate() {
            if let Some(name) = compose(written.letter, sign).and_then(|it| self.name_of(it)) {
                written.signs.remove(position);
                return Some(name);
            }
        }
        if written.letter == 'y' && tradition == Tradition::Americanist {
            return Some("j");
        }
        self.name_of(written.letter)
    }

    fn name_of(&mut self, letter: char) -> Option<&'static str> {
        let letter = letter.to_string();
        if let Some(name) = in_ipa(AMERICANIST, &letter) {
            self.is_americanist = true;
            Some(name)
        } else if let Some(name) = in_ipa(LIGATURES, &letter) {
            self.join = Some(Join::Ligature);
            Some(name)
        } else {
            in_ipa(VARIANTS, &letter).or_else(|| Some(chart::letter(&letter)?.name))
        }
    }

    /// The segment that these letters make, and how many of them come before any offglide.
    fn base(&mut self, names: &[&str]) -> Option<(&'static Letter, usize)> {
        if let Some(letter) = chart::letter(&names.concat()) {
            return Some((letter, names.len()));
        }
        let (first, rest) = names.split_first()?;
        let first = chart::letter(first)?;
        let is_vocoid = |name: &&str| chart::letter(name).is_some_and(|it| it.bundle.is_vocoid());
        if rest == [first.name] {
            self.is_doubled = true;
            self.join = None;
            self.marks.extend(marks::find(LENGTH, false));
            Some((first, 2))
        } else if first.bundle.has(SYL) && rest.len() <= 2 && rest.iter().all(is_vocoid) {
            Some((first, 1))
        } else {
            let second = chart::letter(&rest.concat())?;
            let is_homorganic = first.bundle.plus & second.bundle.plus & ARTICULATORS != 0;
            let agrees = is_homorganic || (first.name == "n" && second.bundle.has(DORSAL));
            self.has_nasal_letter = true;
            self.marks.extend(marks::find(PRENASAL_SIGN, true));
            (first.bundle.has(NASAL) && second.bundle.lacks(SON) && agrees)
                .then_some((second, names.len()))
        }
    }

    fn add_sign(&mut self, sign: char) {
        match marks::find(sign, false) {
            Some(mark) if self.marks.contains(&mark) => {}
            Some(mark) => self.marks.push(mark),
            None => self.details.push(sign),
        }
    }
}
