//! Generated languages with two to four rules. From a table alone, the learner must fill in the
//! cells of new lexemes that their given cells determine.

use fastrand::Rng;
use serde_json::json;

use crate::support::learn;

const LANGUAGES: u64 = 12;
const LEXEMES: usize = 60;
const NEW_LEXEMES: usize = 40;

const VOWELS: &str = "aeiou";
const CONSONANTS: &str = "ptkbdgszmnlr";
/// The shapes of stems.
const SHAPES: [&str; 3] = ["CVC", "CVCV", "CVCVC"];
/// Stands outside the word.
const EDGE: char = '#';

/// What a segment becomes between two others. All the segments of a word change at once.
struct Process {
    name: &'static str,
    change: fn(char, char, char) -> Option<String>,
}

fn is_vowel(segment: char) -> bool {
    VOWELS.contains(segment)
}

fn is_consonant(segment: char) -> bool {
    segment != EDGE && !is_vowel(segment)
}

/// The segment of `to` that stands where this one does in `from`, if the context is right.
fn shift(segment: char, from: &str, to: &str, applies: bool) -> Option<String> {
    let position = from.chars().position(|it| it == segment).filter(|_| applies)?;
    to.chars().nth(position).map(String::from)
}

const PROCESSES: [Process; 9] = [
    Process {
        name: "final devoicing",
        change: |_, it, next| shift(it, "bdgz", "ptks", next == EDGE),
    },
    Process { name: "final raising", change: |_, it, next| shift(it, "eo", "iu", next == EDGE) },
    Process { name: "palatalisation", change: |_, it, next| shift(it, "sz", "ʃʒ", next == 'i') },
    Process {
        name: "spirantisation",
        change: |last, it, next| shift(it, "bdg", "βðɣ", is_vowel(last) && is_vowel(next)),
    },
    Process {
        name: "voicing after nasals",
        change: |last, it, _| shift(it, "ptk", "bdg", "mn".contains(last)),
    },
    Process {
        name: "nasal assimilation",
        change: |_, it, next| shift(it, "n", "m", "pbm".contains(next)),
    },
    Process {
        name: "devoicing before voiceless consonants",
        change: |_, it, next| shift(it, "bdgz", "ptks", "ptksʃ".contains(next)),
    },
    Process {
        name: "elision",
        change: |_, it, next| (is_vowel(it) && is_vowel(next)).then(String::new),
    },
    Process {
        name: "epenthesis",
        change: |last, it, next| {
            (is_consonant(last) && is_consonant(it) && next == EDGE).then(|| format!("i{it}"))
        },
    },
];

struct Language {
    processes: Vec<&'static Process>,
    /// The prefix and the suffix of each column.
    affixes: Vec<[String; 2]>,
}

impl Language {
    fn new(random: &mut Rng) -> Self {
        let mut processes = Vec::from_iter(&PROCESSES);
        random.shuffle(&mut processes);
        processes.truncate(random.usize(2..=4));
        // Between them, the affixes give every process its context.
        let affixes = [["", ""], ["", "i"], ["", "aC"], ["", "ta"], ["", "k"], ["Can", "u"]];
        let affixes = affixes.map(|pair| pair.map(|shape| of_shape(shape, random)));
        Self { processes, affixes: affixes.into() }
    }

    fn row(&self, stem: &str) -> Vec<String> {
        let form = |[prefix, suffix]: &[String; 2]| {
            let mut word = format!("{prefix}{stem}{suffix}");
            for process in &self.processes {
                let padded = Vec::from_iter([EDGE].into_iter().chain(word.chars()).chain([EDGE]));
                word.clear();
                for window in padded.windows(3) {
                    match (process.change)(window[0], window[1], window[2]) {
                        Some(changed) => word.push_str(&changed),
                        None => word.push(window[1]),
                    }
                }
            }
            word
        };
        self.affixes.iter().map(form).collect()
    }

    /// Which cells are the same for every stem that has the `given` cells of this one.
    ///
    /// The processes merge segments only at the edges of a stem, so its rivals differ from it there.
    fn determined(&self, stem: &str, given: &[usize]) -> Vec<bool> {
        let (row, letters) = (self.row(stem), Vec::from_iter(stem.chars()));
        let alike = |letter: char| if is_vowel(letter) { VOWELS } else { CONSONANTS }.chars();
        let last = letters.len() - 1;
        let shortened = String::from_iter(&letters[..last]);
        let mut rivals = Vec::from_iter(VOWELS.chars().map(|vowel| format!("{stem}{vowel}")));
        rivals
            .extend(VOWELS.chars().chain(CONSONANTS.chars()).map(|it| format!("{shortened}{it}")));
        rivals.push(shortened);
        rivals.extend(alike(letters[0]).map(|first| format!("{first}{}", &stem[1..])));
        let mut is_determined = vec![true; row.len()];
        for other in rivals.iter().map(|rival| self.row(rival)) {
            if given.iter().all(|&column| other[column] == row[column]) {
                (0..row.len()).for_each(|at| is_determined[at] &= other[at] == row[at]);
            }
        }
        is_determined
    }
}

/// A word with a consonant for each `C` and a vowel for each `V`.
fn of_shape(shape: &str, random: &mut Rng) -> String {
    let letter = |slot| match slot {
        'C' => char::from(CONSONANTS.as_bytes()[random.usize(..CONSONANTS.len())]),
        'V' => char::from(VOWELS.as_bytes()[random.usize(..VOWELS.len())]),
        letter => letter,
    };
    shape.chars().map(letter).collect()
}

#[test]
fn the_determined_cells_of_new_lexemes_are_filled_in_rightly() {
    let (mut right, mut determined, mut faults) = (0, 0, Vec::new());
    for seed in 0..LANGUAGES {
        let mut random = Rng::with_seed(seed);
        let language = Language::new(&mut random);
        let mut stems = indexmap::IndexSet::new();
        while stems.len() < LEXEMES + NEW_LEXEMES {
            stems.insert(of_shape(SHAPES[random.usize(..SHAPES.len())], &mut random));
        }
        let rows = stems.iter().take(LEXEMES).map(|stem| language.row(stem).join("\t") + "\n");
        let model = learn("auto", json!({}), &rows.collect::<String>());
        let (earlier, mut example) = (determined - right, None);
        for stem in stems.iter().skip(LEXEMES) {
            let row = language.row(stem);
            let given = [random.usize(..row.len()), random.usize(..row.len())];
            let cells = (0..row.len()).map(|at| if given.contains(&at) { &row[at] } else { "" });
            let filled = model.fill(&Vec::from_iter(cells)).unwrap();
            let is_determined = language.determined(stem, &given);
            for column in (0..row.len()).filter(|at| is_determined[*at] && !given.contains(at)) {
                determined += 1;
                match &filled[column] {
                    Some(form) if *form == row[column] => right += 1,
                    form => example = Some(format!("{form:?} for {}", row[column])),
                }
            }
        }
        if let Some(example) = example {
            let names = Vec::from_iter(language.processes.iter().map(|process| process.name));
            let rules = model.paradigms().unwrap().rules.summary(model.names());
            let wrong = determined - right - earlier;
            faults
                .push(format!("seed {seed}, {names:?}: {wrong} wrong, such as {example}\n{rules}"));
        }
    }
    let faults = format!("{right} of {determined}\n{}", faults.join("\n"));
    println!("{faults}");
    assert!(determined > 1000 && 100 * right >= 98 * determined, "{faults}");
}
