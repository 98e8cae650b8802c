//! The cells of a table of inflected forms, and which of them holds what.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

/// The least evidence for a layout: most rows have features in its column of features, or else
/// forms that resemble their lemmas.
const ENOUGH_EVIDENCE: f64 = 0.3;
/// Two layouts whose evidence is closer than this cannot be told apart.
const CLEAR_LEAD: f64 = 0.15;

/// The columns of a file of inflected forms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Layout {
    /// Lemma, features, form.
    Inflection,
    /// Lemma, form, features.
    Unimorph,
    /// Form, then lemma and features (as two cells, or one with a space between them).
    Analysis,
    /// Features, form, other features, other form.
    Reinflection,
}

/// What a row of inflected forms says, whatever its layout.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Entry<'a> {
    /// The lemma, or for reinflection the form to start from.
    pub source: &'a str,
    /// The features of the form to start from; empty for a lemma.
    pub source_features: &'a str,
    /// The features of the form.
    pub features: &'a str,
    /// The form.
    pub form: &'a str,
}

impl Layout {
    const ALL: [Self; 4] = [Self::Inflection, Self::Unimorph, Self::Analysis, Self::Reinflection];

    /// Its columns, in words.
    pub fn columns(self) -> &'static str {
        match self {
            Self::Inflection => "lemma, features, form",
            Self::Unimorph => "lemma, form, features",
            Self::Analysis => "form, lemma and features",
            Self::Reinflection => "features, form, new features, new form",
        }
    }

    /// What a row says, if it has the cells of this layout.
    pub fn entry<'a>(self, cells: &[&'a str]) -> Option<Entry<'a>> {
        let of_lemma =
            |source, features, form| Entry { source, source_features: "", features, form };
        match (self, cells) {
            (Self::Inflection, &[lemma, features, form])
            | (Self::Unimorph, &[lemma, form, features])
            | (Self::Analysis, &[form, lemma, features]) => Some(of_lemma(lemma, features, form)),
            (Self::Analysis, &[form, analysis]) => {
                split_analysis(analysis).map(|(lemma, features)| of_lemma(lemma, features, form))
            }
            (Self::Reinflection, &[source_features, source, features, form]) => {
                Some(Entry { source, source_features, features, form })
            }
            _ => None,
        }
    }

    /// The layout that puts what looks most like features in its columns of features.
    pub(crate) fn of_rows(rows: &[Vec<&str>]) -> Option<Self> {
        let mut scored = Self::ALL.map(|layout| (layout, layout.evidence(rows)));
        scored.sort_by(|(_, one), (_, other)| other.total_cmp(one));
        let [(best, evidence), (second, rival), ..] = scored;
        if evidence <= ENOUGH_EVIDENCE {
            return None;
        }
        match (best, second) {
            _ if evidence >= rival + CLEAR_LEAD => Some(best),
            (Self::Unimorph, Self::Analysis) | (Self::Analysis, Self::Unimorph) => {
                // The same rows fit both, but lemmas repeat more than forms do.
                let variety = |column: usize| {
                    rows.iter().filter_map(|row| row.get(column)).collect::<FxHashSet<_>>().len()
                };
                Some(if variety(1) * 3 <= variety(0) * 2 { Self::Analysis } else { Self::Unimorph })
            }
            _ => None,
        }
    }

    /// Whether rows that could be of any kind are inflected forms.
    ///
    /// A tag in capitals could be a label or an id, so most rows must have several features.
    pub(crate) fn is_plain_in(rows: &[Vec<&str>]) -> bool {
        Self::of_rows(rows).is_some_and(|layout| {
            let entries = rows.iter().filter_map(|row| layout.entry(row));
            let is_plain = |entry: &Entry<'_>| {
                entry.features.contains(';')
                    || (is_list(entry.features) && resemblance(entry.source, entry.form) > 0.0)
            };
            entries.filter(is_plain).count() * 2 > rows.len()
        })
    }

    /// How far the rows have features where this layout wants them, and forms like their lemmas.
    fn evidence(self, rows: &[Vec<&str>]) -> f64 {
        let mut total = 0.0;
        for entry in rows.iter().filter_map(|row| self.entry(row)) {
            let is_tagged = looks_like_features(entry.features)
                && (self != Self::Reinflection || looks_like_features(entry.source_features));
            let lists = f64::from(is_list(entry.features)) - f64::from(is_list(entry.form));
            total += f64::from(is_tagged) + 0.4 * lists + resemblance(entry.source, entry.form);
        }
        total / rows.len().max(1) as f64
    }
}

/// The share of the pairs of adjacent characters in the shorter text that the other has too.
pub(crate) fn resemblance(one: &str, other: &str) -> f64 {
    let mut texts = [one, other].map(|text| text.chars().take(40).collect::<Vec<char>>());
    texts.sort_by_key(Vec::len);
    let [shorter, longer] = texts;
    let shared = shorter.windows(2).filter(|pair| longer.windows(2).any(|it| it == *pair));
    shared.count() as f64 / shorter.len().max(2).saturating_sub(1) as f64
}

/// The lemma and the features of a cell such as `go V;PST`. Spaces inside brackets do not count.
pub(crate) fn split_analysis(analysis: &str) -> Option<(&str, &str)> {
    let mut depth = 0;
    let (lemma, features) = analysis.rsplit_once(|character| {
        depth += i32::from(character == ')') - i32::from(character == '(');
        depth == 0 && character == ' '
    })?;
    Some((lemma.trim_end(), features))
}

/// Whether a cell lists several features: `V;PST`, `Case=Nom|Number=Sing`, or `V.PST` in capitals.
fn is_list(cell: &str) -> bool {
    cell.contains(';')
        || (cell.contains('|') && cell.contains(|c: char| c == '=' || c.is_ascii_uppercase()))
        || (is_tag(cell) && cell.contains(['.', ',', '+', ':', '/', '-', '_', ' ']))
}

/// Whether a cell is in capitals, as `PST` and `3SG` are.
fn is_tag(cell: &str) -> bool {
    let in_tag = |c: char| c.is_ascii_uppercase() || c.is_ascii_digit() || ".,()+_-/: ".contains(c);
    cell.chars().all(in_tag) && cell.contains(|c: char| c.is_ascii_uppercase())
}

pub(crate) fn looks_like_features(cell: &str) -> bool {
    is_tag(cell) || (is_list(cell) && cell.split([';', '|']).all(|item| !item.trim().contains(' ')))
}
