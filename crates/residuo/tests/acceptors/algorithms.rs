//! The constructions on automata, against running every short word.

use std::collections::BTreeSet;

use fastrand::Rng;
use residuo::acceptor::{Dfa, Nfa, Runner};
use residuo::corpus::WordList;
use residuo::symbol::{StateId, Symbol};
use serde_json::json;

use crate::machines::{
    accepts, are_equal, context, convert, model_of, pattern, random_nfa, reached, sample,
};
use crate::plain::Table;
use crate::support::{learn, texts_up_to, verdicts, words_up_to};

fn pairs(seed: u64, count: usize) -> impl Iterator<Item = (Nfa, Nfa)> {
    let mut random = Rng::with_seed(seed);
    (0..count).map(move |_| (random_nfa(&mut random, 6, 2), random_nfa(&mut random, 6, 2)))
}

#[test]
fn each_construction_accepts_the_words_that_it_should() {
    let (context, words) = (context(), words_up_to(3, 5));
    for (one, other) in pairs(1, 200) {
        let (dfa, minimal) =
            (other.determinize(&context).unwrap(), other.minimal_dfa(&context).unwrap());
        let (union, both) = (one.union(&other), one.intersection(&other, &context).unwrap());
        let (only, rest) =
            (one.difference(&dfa, &context).unwrap(), minimal.complement(3, &context).unwrap());
        let (trimmed, reverse, mut runner) = (one.trim(), one.reverse(), Runner::new(&one));
        for word in &words {
            let (a, b) = (accepts(&one, word), accepts(&other, word));
            let made =
                [dfa.as_nfa(), minimal.as_nfa(), &union, &both, &only, rest.as_nfa(), &trimmed];
            assert_eq!(made.map(|nfa| accepts(nfa, word)), [b, b, a || b, a && b, a && !b, !b, a]);
            assert_eq!(accepts(&reverse, &word.iter().rev().copied().collect::<Vec<_>>()), a);
            assert_eq!((runner.accepts(word), runner.failure(word).is_none()), (a, a));
        }
    }
}

#[test]
fn a_monitor_knows_at_each_symbol_what_the_minimal_dfa_does() {
    let words = words_up_to(3, 4);
    for (nfa, _) in pairs(7, 100) {
        let dfa = nfa.minimal_dfa(&context()).unwrap();
        let model = model_of(&nfa, 3);
        let name = |symbol| model.names().alphabet.name(symbol);
        let fresh = model.monitor(&context()).unwrap();
        for word in &words {
            let mut monitor = fresh.clone();
            let mut state = dfa.start();
            for &symbol in word {
                state = state.and_then(|state| dfa.next(state, symbol));
                assert_eq!(monitor.step(name(symbol)), state.is_some());
            }
            let arcs = state.map_or(&[][..], |state| dfa.as_nfa().arcs(state));
            assert_eq!(monitor.expected(), arcs.iter().map(|arc| name(arc.0)).collect::<Vec<_>>());
            assert_eq!(monitor.is_accepting(), accepts(&nfa, word));
        }
    }
}

#[test]
fn the_minimal_dfa_has_one_state_for_each_residual_and_is_unique() {
    let context = context();
    for (nfa, _) in pairs(2, 400) {
        let minimal = nfa.minimal_dfa(&context).unwrap();
        let firsts = minimal.as_nfa().states().map(|state| minimal.first_words().word(state));
        assert_eq!(firsts.collect::<Vec<_>>(), Table::of(&nfa, &[Symbol(0), Symbol(1)]).prefixes);
        let roundabout = nfa.reverse().determinize(&context).unwrap().as_nfa().reverse();
        assert_eq!(roundabout.minimal_dfa(&context).unwrap(), minimal);
    }
}

#[test]
fn a_list_of_words_becomes_its_minimal_dfa() {
    let (mut random, all) = (Rng::with_seed(3), words_up_to(2, 5));
    for _ in 0..100 {
        let words = all.iter().filter(|_| random.bool()).collect::<WordList>().distinct();
        let dfa = Dfa::of_words(&words);
        assert!(all.iter().all(|word| accepts(dfa.as_nfa(), word) == words.find(word).is_some()));
        assert_eq!(dfa.minimize(&context()).unwrap(), dfa);
    }
}

#[test]
fn inclusion_gives_a_shortest_counter_example() {
    let (context, mut included) = (context(), 0);
    for (one, other) in pairs(4, 2000) {
        let only = one.difference(&other.determinize(&context).unwrap(), &context).unwrap();
        let depths = only.depths();
        let shortest = only.accepting().filter_map(|state| depths[state.index()]).min();
        let word = one.word_outside(&other, &context).unwrap();
        assert_eq!(word.as_ref().map(|word| word.len() as u32), shortest);
        assert!(word.iter().all(|word| accepts(&only, word)));
        let same = one.minimal_dfa(&context).unwrap() == other.minimal_dfa(&context).unwrap();
        assert_eq!(one.distinguishing_word(&other, &context).unwrap().is_none(), same);
        included += usize::from(word.is_none());
    }
    assert!((200..1800).contains(&included));
}

#[test]
fn languages_with_billions_of_residuals_are_compared_in_either_direction() {
    for text in
        ["[ab]*b[ab]{30}", "[ab]*a[ab]{30}", "[ab]{30}a[ab]*", "[ab]*a[ab]{30}c[ab]{30}a[ab]*"]
    {
        assert!(are_equal(&pattern(text), &pattern(&text.replace("[ab]*", "(a*b*)*"))), "{text}");
        let report =
            pattern(text).compare(&pattern(&text.replace("30", "31")), &context()).unwrap().report;
        assert_eq!(report.facts()["relation"], "neither");
        assert_eq!(
            report.facts()["word"].as_str().unwrap().len(),
            if text.contains('c') { 63 } else { 31 }
        );
    }
}

#[test]
fn words_that_leave_the_runner_s_full_table_are_judged_rightly() {
    // Words of this many kinds of symbol fill the table with few rows.
    let (mut random, symbols) = (Rng::with_seed(8), 400);
    for count in [60, 12_000] {
        let mut state = || StateId(random.u32(..count));
        let mut arcs: Vec<_> =
            (0..symbols).map(|symbol| (state(), Symbol(symbol), state())).collect();
        arcs.extend((0..3 * count).map(|at| (StateId(at / 3), Symbol(at % 3), state())));
        arcs.extend((0..count).map(|at| (state(), Symbol(at % 3), state())));
        let nfa =
            Nfa::new(vec![StateId(0)], (0..count).map(|state| state % 9 == 0).collect(), arcs);
        let (mut runner, mut accepted) = (Runner::new(&nfa), 0);
        for _ in 0..4000 {
            let word: Vec<_> = (0..random.usize(..16)).map(|_| Symbol(random.u32(..3))).collect();
            assert_eq!(runner.accepts(&word), accepts(&nfa, &word));
            accepted += usize::from(runner.accepts(&word));
        }
        assert!((400..3600).contains(&accepted), "{accepted}");
    }
}

#[test]
fn a_failure_is_at_the_first_symbol_that_no_accepted_word_has() {
    for (nfa, _) in pairs(5, 100) {
        let (trimmed, mut runner) = (nfa.trim(), Runner::new(&nfa));
        let is_viable =
            |prefix: &[Symbol]| !reached(&trimmed, trimmed.initial(), prefix).is_empty();
        for word in words_up_to(3, 4).iter().filter(|_| trimmed.state_count() > 0) {
            let Some(failure) = runner.failure(word) else { continue };
            let read = &word[..failure.position];
            assert!(
                is_viable(read)
                    && word.get(..=failure.position).is_none_or(|more| !is_viable(more))
            );
            let next = Symbol::all(3).filter(|&symbol| is_viable(&[read, &[symbol]].concat()));
            assert_eq!(
                (failure.expected, failure.could_end),
                (next.collect(), accepts(&nfa, read))
            );
        }
    }
}

#[test]
fn a_saved_automaton_is_checked() {
    for (nfa, _) in pairs(6, 20) {
        assert_eq!(serde_json::from_value::<Nfa>(json!(nfa)).unwrap(), nfa);
    }
    let saved = |initial: u32, accepting: u32, target: u32| json!({"initial": [initial], "accepting": [accepting], "arcs": [[[0, 0], [0, target]], []]});
    for damaged in [saved(2, 1, 1), saved(0, 2, 1), saved(0, 1, 2)] {
        assert!(
            serde_json::from_value::<Nfa>(damaged).unwrap_err().to_string().contains("no state 2")
        );
    }
    assert!(serde_json::from_value::<Nfa>(saved(0, 1, 1)).is_ok());
    assert!(serde_json::from_value::<Dfa>(saved(0, 1, 1)).is_err());
}

#[test]
fn models_combine_by_the_names_of_their_symbols_and_with_their_exceptions() {
    let (context, words) = (context(), texts_up_to("abc", 4));
    let (one, other) = (learn("ordered-birfsa", json!({}), "<eps>\na\nab\n"), pattern("c*|ab"));
    assert_eq!(one.exceptions().len(), 1);
    assert!(are_equal(&one.union(&other, &context).unwrap(), &pattern("a*|ab|c*")));
    assert!(are_equal(&one.intersection(&other, &context).unwrap(), &pattern("|ab")));
    let rest = verdicts(&one.complement(&context).unwrap(), &words);
    for ((word, accepted), in_rest) in words.iter().zip(verdicts(&one, &words)).zip(rest) {
        assert_eq!(in_rest, !accepted && !word.contains('c'), "{word}");
    }
    assert!(are_equal(&convert(&one, "reverse"), &pattern("a*|ba")));
}

#[test]
fn random_words_are_in_the_language_and_cover_its_short_ones() {
    for (nfa, _) in pairs(7, 60) {
        let model = model_of(&nfa, 2);
        let all = texts_up_to("ab", 3);
        let short: BTreeSet<String> = all
            .iter()
            .zip(verdicts(&model, &all))
            .filter(|word| word.1)
            .map(|word| word.0.clone())
            .collect();
        let drawn = sample(&model, json!({"n": 3000, "max_length": 3})).unwrap_or_default();
        assert_eq!(
            drawn.iter().map(|word| word.replace("<eps>", "")).collect::<BTreeSet<_>>(),
            short
        );
    }
    let nothing = Nfa::new(vec![StateId(0)], vec![false], Vec::new());
    assert!(sample(&model_of(&nothing, 1), json!({})).unwrap_err().to_string().contains("no word"));
}
