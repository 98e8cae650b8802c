//! Pairs that are long, lopsided or in a large alphabet.

use fastrand::Rng;
use residuo::Error;
use residuo::align::Aligner;
use residuo::corpus::WordList;
use residuo::symbol::Symbol;
use residuo::weighted::LONGEST_INPUT;
use serde_json::json;

use crate::lexicons::*;
use crate::support::{learn, try_learn};

/// Words of signs, each of which always writes its own run of letters.
fn spelled_out(signs: u32, letters: std::ops::Range<usize>, count: usize) -> Vec<Pair> {
    let mut random = Rng::with_seed(1);
    let mut reading =
        |_| String::from_iter((0..random.usize(letters.clone())).map(|_| random.lowercase()));
    let readings = Vec::from_iter((0..signs).map(&mut reading));
    let mut pair = |_| {
        let word = Vec::from_iter((0..random.usize(2..5)).map(|_| random.u32(..signs)));
        let input = word.iter().map(|sign| char::from_u32(0x4E00 + sign).unwrap()).collect();
        (input, word.iter().map(|&sign| readings[sign as usize].as_str()).collect())
    };
    (0..count).map(&mut pair).collect()
}

#[test]
fn an_alignment_covers_its_pair() {
    let mut random = Rng::with_seed(2);
    let mut word = |_| {
        let longest = random.choice([3, 12, 300]).unwrap();
        Vec::from_iter((0..random.usize(..longest)).map(|_| Symbol(random.u32(..5))))
    };
    let [inputs, outputs]: [WordList; 2] = [(); 2].map(|()| (0..40).map(&mut word).collect());
    let aligner = Aligner::learn(&inputs, &outputs, &Default::default()).unwrap();
    let mut aligned = 0;
    for (input, output) in inputs.iter().zip(outputs.iter()) {
        let Some(widths) = aligner.align(input, output) else { continue };
        assert_eq!(widths.len(), input.len());
        assert_eq!(widths.iter().map(|&width| usize::from(width)).sum::<usize>(), output.len());
        aligned += 1;
    }
    assert!(aligned >= 25, "{aligned}");
}

#[test]
fn thousands_of_symbols_are_learned() {
    let pairs = spelled_out(2000, 2..7, 8300);
    let model = learn("pair-ngram", json!({}), &file(&pairs[..8000]));
    assert!(accuracy(&model, &pairs[8000..]) > 0.97);
}

#[test]
fn outputs_far_longer_than_their_inputs_are_learned() {
    let pairs = spelled_out(12, 10..40, 200);
    let model = learn("pair-ngram", json!({}), &file(&pairs[..150]));
    assert!(accuracy(&model, &pairs[150..]) > 0.95);
}

#[test]
fn long_texts_are_learned() {
    let text = |words: &[Pair]| {
        let (letters, sounds): (Vec<_>, Vec<_>) = words.iter().cloned().unzip();
        (letters.join("-"), sounds.join(" - "))
    };
    let texts = Vec::from_iter(dictionary(1200, 3).chunks(150).map(text));
    for name in ["pair-ngram", "weighted"] {
        let model = learn(name, json!({}), &file(&texts[..7]));
        let scores = model.test(residuo::Source::text(&file(&texts[7..]))).unwrap();
        assert!(scores.symbol_error_rate.unwrap() < 0.01, "{name}: {scores:?}");
        let refusal = model.apply("a".repeat(LONGEST_INPUT + 1));
        assert!(matches!(refusal, Err(Error::Limit { .. })));
    }
}

#[test]
fn a_pair_that_cannot_be_aligned_is_kept_and_named() {
    let mut pairs = dictionary(50, 4);
    pairs.extend([(String::new(), "A".to_owned()), ("a".to_owned(), ["O"; 300].join(" "))]);
    let (model, report) = try_learn("pair-ngram", json!({}), &file(&pairs)).unwrap();
    assert_eq!(report.facts()["unaligned_lines"], json!([51, 52]));
    assert_eq!(accuracy(&model, &pairs), 1.0);
}
