//! A word at the limit of a million symbols is learned or refused, and never overflows the stack.

use residuo::Error;
use residuo::context::MAX_WORD_LENGTH;
use residuo::corpus::Shape;
use serde_json::json;

use crate::data::{answers, cases};
use crate::support::try_learn;

#[test]
fn the_longest_word_is_learned_or_refused_at_a_limit() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut longest = |letters: [char; 3]| -> String {
        (0..MAX_WORD_LENGTH).map(|_| letters[random.usize(..3)]).collect()
    };
    for mut case in cases() {
        case.rows.push(match case.shape {
            Shape::Words if case.rows[0].contains('\t') => longest(['t', 'k', 'o']) + "\tTRUE",
            Shape::Words => longest(['t', 'k', 'o']),
            Shape::Pairs => format!("{0}\t{0}", longest(['t', 'a', 'é'])),
            _ => format!("{0}\tV;NFIN\t{0}", longest(['t', 'a', 'k'])),
        });
        match try_learn(case.name, json!({}), &case.text()) {
            Ok((model, _)) => {
                let (inputs, wanted) = case.questions();
                assert!(
                    answers(&model, &inputs, &Default::default()).unwrap() == wanted,
                    "{}",
                    case.name
                );
            }
            Err(error) => assert!(
                matches!(error, Error::Limit { .. } | Error::Undecided(_)),
                "{}: {error}",
                case.name
            ),
        }
    }
}
