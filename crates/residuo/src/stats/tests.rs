use fastrand::Rng;

use super::{Folds, Groups, Sampler, random_order, text_key};

#[test]
fn a_sample_ignores_order_and_repeats() {
    let sample = |numbers: Vec<usize>| {
        let mut sampler = Sampler::new(20);
        for number in numbers {
            sampler.offer(text_key(&[&number.to_string()]), || number);
        }
        sampler.finish()
    };
    let sorted = sample((0..1000).collect());
    assert_eq!(sorted.len(), 20);
    assert_eq!(sorted, sample(random_order(1000).repeat(2)));
    assert_ne!(text_key(&["a", "b"]), text_key(&["ab", ""]));
}

#[test]
fn a_group_stays_on_one_side() {
    for lemmas in [2, 3, 17] {
        let groups = || Groups::by_key(100, |row| row % lemmas);
        let mut splits = groups().folds(Folds { parts: 5, most_tested: 100, enough_tested: 100 });
        let mut tested: Vec<usize> = splits.iter().flat_map(|split| split.tested.clone()).collect();
        tested.sort_unstable();
        assert!(tested.into_iter().eq(0..100));

        splits.push(groups().hold_out(0.9, &mut Rng::with_seed(1)).unwrap());
        for split in splits {
            assert!(!split.training.is_empty() && !split.tested.is_empty());
            assert_eq!(split.training.len() + split.tested.len(), 100);
            for row in &split.tested {
                assert!(split.training.iter().all(|other| other % lemmas != row % lemmas));
            }
        }
    }
}
