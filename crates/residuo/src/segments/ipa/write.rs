//! Spelling a letter and its diacritics in the style of another symbol.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::Tradition;
use super::chart::{AMERICANIST, LIGATURES, Letter, SUPERSCRIPTS, from_ipa};
use super::features::*;
use super::marks::{LENGTH, MARKS, PRENASAL_SIGN, RING_ABOVE, RING_BELOW};
use super::read::{Join, Parts};

/// Letters with no room for a ring below.
const DESCENDING: &str = "ŋɲɳɱjɥɰɻɽɭy";
const TIE: char = '\u{361}';

/// The symbol for `letter` with these marks, in composed form.
pub fn write(letter: &Letter, marks: &[usize], style: &Parts, tradition: Tradition) -> String {
    let base = base(letter, style, tradition);
    let (mut before, mut on, mut after) = (String::new(), String::new(), String::new());
    let mut copies = 1;
    for mark in marks.iter().map(|&mark| &MARKS[mark]) {
        match mark.sign {
            PRENASAL_SIGN => before.push_str(&nasal_before(letter.bundle, style)),
            sign if mark.leads => before.push(sign),
            LENGTH if style.is_doubled && base.chars().count() == 1 => copies = 2,
            RING_BELOW if DESCENDING.contains(base.as_str()) => on.push(RING_ABOVE),
            sign if is_combining_mark(sign) => on.push(sign),
            sign => after.push(sign),
        }
    }
    let (details_on, details_after): (String, String) =
        style.details.chars().partition(|&sign| is_combining_mark(sign));
    let second = if copies == 2 { base.as_str() } else { "" };
    let tie = match style.join {
        Some(Join::Tie(tie)) if !style.offglide.is_empty() => tie.to_string(),
        _ => String::new(),
    };
    let pieces: [&str; 9] =
        [&before, &base, &details_on, &on, second, &after, &details_after, &tie, &style.offglide];
    pieces.concat().nfc().collect()
}

fn base(letter: &Letter, style: &Parts, tradition: Tradition) -> String {
    let name = letter.name;
    if tradition == Tradition::Americanist && name == "j" {
        return "y".to_owned();
    }
    if (tradition == Tradition::Americanist || style.is_americanist)
        && let Some(other) = from_ipa(AMERICANIST, name)
    {
        return other.to_owned();
    }
    let mut letters = name.chars();
    let joined = match (letters.next(), letters.next(), style.join) {
        (Some(first), Some(second), join) => match join {
            Some(Join::SideBySide) => Some(name.to_owned()),
            Some(Join::Tie(tie)) => Some(format!("{first}{tie}{second}")),
            Some(Join::Ligature) => from_ipa(LIGATURES, name).map(str::to_owned),
            Some(Join::Superscript) => from_ipa(SUPERSCRIPTS, &second.to_string())
                .map(|release| format!("{first}{release}")),
            None => None,
        }
        .unwrap_or_else(|| format!("{first}{TIE}{second}")),
        _ => name.to_owned(),
    };
    if style.has_script_g { joined.replace('g', "ɡ") } else { joined }
}

fn nasal_before(stop: Bundle, style: &Parts) -> String {
    let (letter, superscript) = if stop.has(DORSAL | CORONAL) {
        ('ɲ', 'ᶮ')
    } else if stop.has(DORSAL) {
        ('ŋ', 'ᵑ')
    } else if stop.has(LABIAL) {
        ('m', 'ᵐ')
    } else {
        ('n', 'ⁿ')
    };
    match style.join {
        _ if !style.has_nasal_letter => superscript.to_string(),
        Some(Join::Tie(tie)) => format!("{letter}{tie}"),
        _ => letter.to_string(),
    }
}
