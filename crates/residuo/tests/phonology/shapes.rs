//! Pairs that are tiny, huge or not phonology.

use fastrand::Rng;
use serde_json::json;

use crate::language::{devoice, errors, learn_pairs, pairs_of, rules, words};
use crate::support::{outputs, try_learn};

#[test]
fn the_smallest_samples_are_reproduced() {
    for pairs in
        [&[("a", "b")][..], &[("", "")], &[("", "ab"), ("ab", "")], &[("a", "aa"), ("aa", "aaaa")]]
    {
        let pairs: Vec<_> =
            pairs.iter().map(|&(input, output)| (input.into(), output.into())).collect();
        let (model, _) = learn_pairs(&pairs, false);
        for (input, output) in &pairs {
            let wanted = crate::support::cell(output).to_owned();
            assert_eq!(outputs(&model, &[input]), [Some(wanted)]);
        }
    }
}

#[test]
fn pairs_with_no_structure_get_no_rules_and_are_called_poor() {
    let pairs: Vec<_> = words(1000, &[""], 1).into_iter().zip(words(1000, &[""], 2)).collect();
    let text = crate::support::pair_file(pairs.iter().cloned());
    let (model, report) = try_learn("rules", json!({}), &text).unwrap();
    assert_eq!(report.facts()["poor"], true, "{report}");
    assert!(rules(&model).len() <= 2, "{report}");
    assert_eq!(errors(&model, &pairs), 0);
}

#[test]
fn another_script_is_learned() {
    let script = [
        "α", "μπ", "", "ντ", "ε", "", "γκ", "", "ι", "", "κ", "λ", "μ", "ν", "", "π", "", "ρ", "σ",
        "τ", "ου",
    ];
    let spell = |letter: u8| script.get(usize::from(letter - b'a')).copied().unwrap_or("ζ");
    let pairs = pairs_of(&words(800, &[""], 3), |word| word.bytes().map(spell).collect());
    let (model, report) = learn_pairs(&pairs[..400], false);
    assert_eq!(errors(&model, &pairs[400..]), 0, "{report}");
}

#[test]
fn a_few_very_long_words_are_enough() {
    let texts: Vec<String> = (0..4).map(|seed| words(3000, &["-"], seed).concat()).collect();
    let pairs = pairs_of(&texts, |text| text.split('-').map(devoice).collect::<Vec<_>>().join("-"));
    let (model, _) = learn_pairs(&pairs[..3], false);
    assert_eq!(rules(&model), ["[-son] → [-voice] / _ -"]);
}

#[test]
fn a_rule_is_found_among_thousands_of_symbols() {
    let mut random = Rng::with_seed(4);
    let mut row = |_| {
        let stem: Vec<String> = (0..5).map(|_| format!("w{}", random.u32(..5000))).collect();
        let (stem, ending) = (stem.join(" "), ["d", "d a", "t", "n"][random.usize(..4)]);
        format!("{stem} {ending}\t{stem} {}\n", if ending == "d" { "t" } else { ending })
    };
    let (model, _) =
        try_learn("auto", json!({}), &(0..3000).map(&mut row).collect::<String>()).unwrap();
    assert_eq!(rules(&model), ["d → t / _ #"]);
}
