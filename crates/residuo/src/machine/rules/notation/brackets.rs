//! What stands between square brackets: `[-son αplace]`.

use super::print::LETTERS;
use super::tokens::{is_blank, quoted};
use crate::align::distance;
use crate::machine::rules::{Feature, Inventory, Syllable, Variable};
use crate::report::listed;
use crate::segments::{Sign, Spec, ipa};

/// The letters of the variables as a plain keyboard has them. The first four have a short form too.
const LETTER_NAMES: [&str; LETTERS.len()] =
    ["alpha", "beta", "gamma", "delta", "epsilon", "zeta", "eta", "theta"];
const SHORT_LETTERS: [&str; 4] = ["a", "b", "c", "d"];
/// The ways to write each sign. `0` is for a feature that has no value.
const SIGNS: [(&str, Option<Sign>); 10] = [
    ("+/-", Some(Sign::Either)),
    ("+-", Some(Sign::Either)),
    ("±", Some(Sign::Either)),
    ("+", Some(Sign::Plus)),
    ("-", Some(Sign::Minus)),
    ("−", Some(Sign::Minus)),
    ("–", Some(Sign::Minus)),
    ("—", Some(Sign::Minus)),
    ("‑", Some(Sign::Minus)),
    ("0", None),
];
/// How many features a message lists.
const LISTED: usize = 30;

#[derive(Default)]
pub struct Bundle {
    pub values: Vec<Spec>,
    pub variables: Vec<Variable>,
    /// The features that are said to have no value.
    pub blank: Vec<usize>,
}

pub fn bundle(text: &str, inventory: &Inventory) -> Result<Bundle, String> {
    let mut bundle = Bundle::default();
    let mut rest = text.trim_start_matches(is_gap);
    while !rest.is_empty() {
        let sign;
        (sign, rest) = signed(rest);
        if let Some((Feature::Column(feature), opposite, after)) = feature(rest, inventory) {
            match sign.map(|sign| if opposite { flipped(sign) } else { sign }) {
                Some(sign) => bundle.values.push(Spec { feature, sign }),
                None => bundle.blank.push(feature),
            }
            rest = after;
        } else {
            let (mut variable, after) =
                variable(rest, inventory).ok_or_else(|| unknown(rest, inventory))?;
            variable.opposite ^= sign == Some(Sign::Minus);
            bundle.variables.push(variable);
            rest = after;
        }
        rest = rest.trim_start_matches(is_gap);
    }
    Ok(bundle)
}

/// The values of `σ[+heavy -stress]`.
pub fn syllable(text: &str) -> Result<Syllable, String> {
    let mut syllable = Syllable::default();
    let mut rest = text.trim_start_matches(is_gap);
    while !rest.is_empty() {
        let (sign, after) = signed(rest);
        let (name, after) = word(after);
        let is_plus = sign == Some(Sign::Plus);
        match (name.to_lowercase().as_str(), sign) {
            (_, None | Some(Sign::Either)) => {
                return Err("a syllable's values are + or -".to_owned());
            }
            ("heavy", _) => syllable.heavy = Some(is_plus),
            ("light", _) => syllable.heavy = Some(!is_plus),
            ("stress" | "stressed", _) => syllable.stressed = Some(is_plus),
            ("unstressed", _) => syllable.stressed = Some(!is_plus),
            _ => return Err(format!("a syllable has the features heavy and stress, not `{name}`")),
        }
        rest = after.trim_start_matches(is_gap);
    }
    Ok(syllable)
}

fn is_gap(c: char) -> bool {
    is_blank(c) || c == ',' || c == ';'
}

/// The sign that starts `text`, which is plus if none is written, and what follows it.
fn signed(text: &str) -> (Option<Sign>, &str) {
    let found = SIGNS.iter().find_map(|(written, sign)| Some((*sign, text.strip_prefix(written)?)));
    let (sign, rest) = found.unwrap_or((Some(Sign::Plus), text));
    (sign, rest.trim_start_matches(is_blank))
}

fn flipped(sign: Sign) -> Sign {
    match sign {
        Sign::Plus => Sign::Minus,
        Sign::Minus => Sign::Plus,
        Sign::Either => Sign::Either,
    }
}

/// The word that starts `text`, up to a gap or a sign, and what follows it.
fn word(text: &str) -> (&str, &str) {
    let is_sign = |c: char| c != '0' && SIGNS.iter().any(|(sign, _)| sign.starts_with(c));
    text.split_at(text.find(|c| is_gap(c) || is_sign(c)).unwrap_or(text.len()))
}

/// The feature whose name starts `text`, whether the name has the other sign, and what follows.
fn feature<'a>(text: &'a str, inventory: &Inventory) -> Option<(Feature, bool, &'a str)> {
    if text.starts_with('"') {
        let (name, length) = quoted(text).ok()?;
        let column = inventory.features.iter().position(|own| *own == name)?;
        return Some((Feature::Column(column), false, &text[length..]));
    }
    // A name may be two words, as `spread glottis`, or have a hyphen in it.
    let (first, after_first) = word(text);
    let (second, after_second) = word(after_first.trim_start_matches(is_blank));
    let whole = text.find(is_gap).unwrap_or(text.len());
    let both = if second.is_empty() { first.len() } else { text.len() - after_second.len() };
    [both, whole, first.len()].into_iter().find_map(|length| {
        let (name, rest) = text.split_at(length);
        let (feature, opposite) = named(name, inventory)?;
        Some((feature, opposite, rest))
    })
}

fn named(name: &str, inventory: &Inventory) -> Option<(Feature, bool)> {
    if name.eq_ignore_ascii_case("place") {
        return (!inventory.place_features().is_empty()).then_some((Feature::Place, false));
    }
    let features = &inventory.features;
    let exact = features.iter().position(|own| own == name);
    if let Some(column) =
        exact.or_else(|| features.iter().position(|own| own.eq_ignore_ascii_case(name)))
    {
        return Some((Feature::Column(column), false));
    }
    let is_hyphenated_pair = name.starts_with('-') || name.ends_with('-');
    let ipa::Named { feature, opposite } = ipa::feature(name).filter(|_| !is_hyphenated_pair)?;
    Some((Feature::Column(inventory.column(ipa::FEATURES[feature])?), opposite))
}

fn variable<'a>(text: &'a str, inventory: &Inventory) -> Option<(Variable, &'a str)> {
    (0..LETTERS.len()).find_map(|letter| {
        let short = SHORT_LETTERS.get(letter).and_then(|short| text.strip_prefix(short));
        let rest = text
            .strip_prefix(LETTERS[letter])
            .or(text.strip_prefix(LETTER_NAMES[letter]))
            .or(short)?;
        let (feature, opposite, rest) = feature(rest.trim_start_matches(is_blank), inventory)?;
        Some((Variable { letter: letter as u8, feature, opposite }, rest))
    })
}

/// Why `text` starts with no feature.
fn unknown(text: &str, inventory: &Inventory) -> String {
    let name = word(text.trim_start_matches(LETTERS).trim_start_matches(is_blank)).0;
    let letters = |text: &str| text.chars().take(40).collect::<Vec<_>>();
    let nearest =
        inventory.features.iter().map(|own| (distance(&letters(name), &letters(own)), own)).min();
    match nearest {
        None => "these rules have no features".to_owned(),
        _ if name.is_empty() => "a sign needs the name of a feature after it".to_owned(),
        _ if name == "place" && inventory.place_features().is_empty() => {
            "no feature of the table has one of the usual names for place, such as labial or coronal".to_owned()
        }
        _ if name == "place" => "place takes a variable, as in [αplace] or [alpha place]".to_owned(),
        Some((edits, own)) if 2 * edits <= name.len() => format!("there is no feature `{name}`; is it `{own}`?"),
        Some(_) => format!("there is no feature `{name}`; there are {}", listed(&inventory.features, ", ", LISTED)),
    }
}
