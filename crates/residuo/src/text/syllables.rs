//! The signs of syllabaries, as the consonants and vowels that Unicode names them by.
//!
//! One sign of each row stands for its consonant: the one with no vowel, or else the one with `a`.
//! Every other is that sign and a raised vowel, so `ሙ` is `ም` and `ᵘ`. Saved models depend on this.

use std::ops::Range;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

/// Unicode lays out these signs in rows of eight, and the sixth has no vowel.
const ETHIOPIC: Range<char> = '\u{1200}'..'\u{1358}';
const ETHIOPIC_VOWELS: &str = "ᵊᵘⁱᵃᵉ-ᵒʷ";

/// The vowel of each column, and the rows. A dash marks the consonant's column, and a dot a gap.
const GRIDS: [(&str, &str); 2] = [
    // Cherokee
    (
        "-ᵉⁱᵒᵘᵛ",
        "ᎦᎨᎩᎪᎫᎬ ᎭᎮᎯᎰᎱᎲ ᎳᎴᎵᎶᎷᎸ ᎹᎺᎻᎼᎽᏵ ᎾᏁᏂᏃᏄᏅ ᏆᏇᏈᏉᏊᏋ ᏌᏎᏏᏐᏑᏒ ᏓᏕᏗᏙᏚᏛ ᏔᏖᏘ... ᏝᏞᏟᏠᏡᏢ ᏣᏤᏥᏦᏧᏨ ᏩᏪᏫᏬᏭᏮ ᏯᏰᏱᏲᏳᏴ",
    ),
    // Canadian syllabics, with capitals for the long vowels
    (
        "-ᵉⁱᴵᵒᴼᵃᴬ",
        "ᑉᐯᐱᐲᐳᐴᐸᐹ ᑦᑌᑎᑏᑐᑑᑕᑖ ᒃᑫᑭᑮᑯᑰᑲᑳ ᒄᑴᑶᑸᑺᑼᑾᒀ ᒡᒉᒋᒌᒍᒎᒐᒑ ᒻᒣᒥᒦᒧᒨᒪᒫ ᓐᓀᓂᓃᓄᓅᓇᓈ ᓪᓓᓕᓖᓗᓘᓚᓛ ᔅᓭᓯᓰᓱᓲᓴᓵ \
         ᔇᓶᓸᓺᓼᓾᔀᔂ ᔥᔐᔑᔒᔓᔔᔕᔖ ᔾᔦᔨᔩᔪᔫᔭᔮ ᕐᕂᕆᕇᕈᕉᕋᕌ ᕝᕓᕕᕖᕗᕘᕙᕚ ᕪᕞᕠᕢᕤᕥᕦᕧ ᕯᕫᕬ.ᕭ.ᕮ. ᖅ.ᕿᖀᖁᖂᖃᖄ ᖕ.ᖏᖐᖑᖒᖓᖔ \
         ᖖ.ᙱᙲᙳᙴᙵᙶ ᖦ.ᖠᖡᖢᖣᖤᖥ",
    ),
];

/// The blocks of all those scripts.
pub(super) const SIGNS: Range<char> = '\u{1200}'..'\u{1680}';

#[derive(Default)]
struct Table {
    parts: FxHashMap<char, [char; 2]>,
    signs: FxHashMap<[char; 2], char>,
}

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let mut table = Table::default();
    for row in Vec::from_iter(ETHIOPIC).chunks(8) {
        table.add(ETHIOPIC_VOWELS, row);
    }
    for (vowels, rows) in GRIDS {
        rows.split(' ').for_each(|row| table.add(vowels, &Vec::from_iter(row.chars())));
    }
    table
});

impl Table {
    fn add(&mut self, vowels: &str, row: &[char]) {
        let consonant = row[vowels.chars().take_while(|&vowel| vowel != '-').count()];
        for (&sign, vowel) in row.iter().zip(vowels.chars()) {
            if sign != consonant && sign.is_alphabetic() {
                self.parts.insert(sign, [consonant, vowel]);
                self.signs.insert([consonant, vowel], sign);
            }
        }
    }
}

/// The consonant and the vowel of a sign that has both.
pub(crate) fn split_sign(sign: char) -> Option<[char; 2]> {
    SIGNS.contains(&sign).then(|| TABLE.parts.get(&sign).copied())?
}

/// The text with one sign for each consonant and vowel that make one.
pub(crate) fn join_signs(text: &str) -> String {
    let mut joined = String::with_capacity(text.len());
    for c in text.chars() {
        let consonant = joined.chars().next_back().filter(|last| SIGNS.contains(last));
        let sign = consonant.and_then(|consonant| TABLE.signs.get(&[consonant, c]));
        if sign.is_some() {
            joined.pop();
        }
        joined.push(*sign.unwrap_or(&c));
    }
    joined
}
