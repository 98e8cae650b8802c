//! Random files of rules that use every construct, over a small language with features of its own.

use fastrand::Rng;

/// The segments, with the features that each has. It has minus for the others, but vowels have no
/// value for those of place.
pub const SEGMENTS: [(&str, &str); 11] = [
    ("p", "labial"),
    ("t", "coronal"),
    ("b", "voice labial"),
    ("d", "voice coronal"),
    ("m", "son voice nasal labial"),
    ("n", "son voice nasal coronal"),
    ("r", "son voice coronal"),
    ("a", "syl son voice"),
    ("i", "syl son voice tense"),
    ("aː", "syl son voice long"),
    ("á", "syl son voice stress"),
];
pub const FEATURES: [&str; 9] =
    ["syl", "son", "voice", "nasal", "tense", "long", "stress", "labial", "coronal"];
pub const MARKS: [&str; 3] = ["+", ".", "ˈ"];
/// A symbol that no file names.
pub const UNKNOWN: &str = "x";

const CLASSES: [&str; 14] = [
    "C",
    "V",
    "C",
    "V",
    "any",
    "N",
    "[-son]",
    "[+voice]",
    "V[-long]",
    "C[+son -nasal]",
    "{p, t, a}",
    "{C except r}",
    "not {a, t}",
    "[±labial]",
];
const SYLLABLES: [&str; 6] =
    ["σ", "σ[+heavy]", "σ[-heavy]", "σ[+stress]", "σ[-stress]", "σ[-heavy -stress]"];

/// A file of up to `most` rules. Some are optional if `may_be_optional` says so.
pub fn file(random: &mut Rng, most: usize, may_be_optional: bool) -> String {
    let mut lines = vec!["N = {m, n}".to_owned()];
    let settings = ["", "", "", "boundaries: kept", "syllables: marked", "onsets: pt, tr, ptr"];
    lines.push(pick(random, &settings).to_owned());
    for _ in 0..random.usize(1..=most) {
        let mut rule = rule(random);
        if may_be_optional && random.bool() {
            rule += pick(random, &[" optional", " optional 30%", " optional 87.5%"]);
        }
        lines.push(rule);
    }
    lines.push(format!("segments: {}\nfeatures: {}", MARKS.join(" "), FEATURES.join(" ")));
    for (segment, _) in SEGMENTS {
        let value = |feature| {
            Some(format!("{}{feature}", if value(segment, feature)? { '+' } else { '-' }))
        };
        let values: Vec<String> = FEATURES.into_iter().filter_map(value).collect();
        lines.push(format!("{segment} is [{}]", values.join(" ")));
    }
    lines.join("\n") + "\n"
}

/// Whether a segment is plus or minus for a feature, if it is either.
pub fn value(segment: &str, feature: &str) -> Option<bool> {
    let (_, plus) = SEGMENTS.iter().find(|(name, _)| *name == segment)?;
    let is_blank = plus.contains("syl") && ["labial", "coronal"].contains(&feature);
    (!is_blank).then(|| plus.split(' ').any(|name| name == feature))
}

/// The symbols of a word, of which some may be marks or unknown.
pub fn word(random: &mut Rng) -> Vec<&'static str> {
    let marks = &MARKS[random.usize(..=MARKS.len())..];
    let symbol = |random: &mut Rng| match random.u8(..20) {
        0 => UNKNOWN,
        1..5 if !marks.is_empty() => pick(random, marks),
        1..12 => SEGMENTS[random.usize(..7)].0,
        _ => SEGMENTS[random.usize(7..11)].0,
    };
    (0..random.usize(..11)).map(|_| symbol(random)).collect()
}

fn pick<'a>(random: &mut Rng, items: &[&'a str]) -> &'a str {
    items[random.usize(..items.len())]
}

fn rule(random: &mut Rng) -> String {
    let inserts = random.u8(..3) == 0;
    let clauses: Vec<String> =
        (0..1 + random.u8(..4) / 3).map(|_| clause(random, inserts)).collect();
    clauses.join("; ")
        + pick(random, &["", "", " iterating from the left", " iterating from the right"])
}

fn clause(random: &mut Rng, inserts: bool) -> String {
    let (one, other) = (segment(random), segment(random));
    let symbol = SEGMENTS[random.usize(..SEGMENTS.len())].0;
    // Each change comes with what its environment must have.
    let (change, needed) = match random.u8(..if inserts { 4 } else { 13 }) {
        0 if inserts => (format!("∅ → {symbol}"), ""),
        1 if inserts => (format!("∅ → {}", pick(random, &["ˈ", "t a", "+"])), ""),
        2 if inserts => ("∅ → V₁[-long]".to_owned(), "V₁"),
        _ if inserts => ("∅ → C₁ V₂".to_owned(), "C₁ V₂"),
        0 => (format!("{one} → {symbol}"), ""),
        1 => (format!("{one} → ∅"), ""),
        2 => (
            format!(
                "{one} → {}",
                pick(random, &["[-voice]", "[+long]", "[+stress]", "[+son +nasal]"])
            ),
            "",
        ),
        3 => (format!("{one} → any {symbol}, {other} → r"), ""),
        4 => (format!("{one} {other} → {}", pick(random, &["∅", "r", "t a", "i [-voice] d"])), ""),
        5 => ("C₁ V₂ → V₂ C₁".to_owned(), ""),
        6 => ("C₁ → ∅".to_owned(), "C₁"),
        7 => (format!("{one} → [αvoice]"), "C[αvoice]"),
        8 => ("V → [-αtense]".to_owned(), "V[αtense]"),
        9 => (format!("{one} → [αplace]"), "[-son αplace]"),
        10 => ("V → V₁".to_owned(), "V₁"),
        11 => (pick(random, &["+ → ∅", "ˈ a → á", "ˈ → ∅", "{p t, d} (r) → b"]).to_owned(), ""),
        _ => ("[-son αvoice] → [-αvoice]".to_owned(), ""),
    };
    let mut environments = vec![environment(random, needed)];
    environments.extend((random.u8(..5) == 0).then(|| environment(random, "")));
    format!("{change} / {}", environments.join(" and "))
}

fn environment(random: &mut Rng, needed: &str) -> String {
    let mut sides = [(); 2].map(|()| {
        let length = [0, 0, 1, 1, 1, 2, 3][random.usize(..7)];
        Vec::from_iter((0..length).map(|_| element(random, 0)))
    });
    let side = &mut sides[random.usize(..2)];
    side.insert(random.usize(..=side.len()), needed.to_owned());
    let tier = match random.u8(..10) {
        0 => format!(" on the tier {}", pick(random, &["V", "C", "[+son]", "{V, +}"])),
        1 => format!(" blocked by {}", pick(random, &["N", "[-son]", "{r, +}"])),
        _ => String::new(),
    };
    format!("{} _ {}{tier}", sides[0].join(" "), sides[1].join(" "))
}

fn element(random: &mut Rng, depth: usize) -> String {
    let pattern = |random: &mut Rng| {
        Vec::from_iter((0..random.usize(1..3)).map(|_| element(random, depth + 1))).join(" ")
    };
    match random.u8(..if depth < 2 { 19 } else { 14 }) {
        0..7 => segment(random).to_owned(),
        7 => "#".to_owned(),
        8 => "+".to_owned(),
        9 => ".".to_owned(),
        10 => "…".to_owned(),
        11 => pick(random, &SYLLABLES).to_owned(),
        12 => "C₀".to_owned(),
        13 => pick(random, &["ˈ", "C[βvoice]", "{C, #}"]).to_owned(),
        14 | 15 => format!("({})", pattern(random)),
        16 => format!("({})₀", pattern(random)),
        _ => format!("{{{}, {}}}", pattern(random), pattern(random)),
    }
}

fn segment(random: &mut Rng) -> &'static str {
    if random.u8(..4) == 0 {
        SEGMENTS[random.usize(..SEGMENTS.len())].0
    } else {
        pick(random, &CLASSES)
    }
}
