use fastrand::Rng;
use residuo::align::{Alignment, Myers, distance};

use crate::random::random_word;

fn plain_distance<T: PartialEq>(one: &[T], other: &[T]) -> usize {
    let mut row: Vec<usize> = (0..=other.len()).collect();
    for (read, a) in one.iter().enumerate() {
        let above = std::mem::replace(&mut row, vec![read + 1]);
        for (at, b) in other.iter().enumerate() {
            row.push((above[at] + usize::from(a != b)).min(above[at + 1] + 1).min(row[at] + 1));
        }
    }
    row[other.len()]
}

fn assert_is_an_alignment<T: PartialEq>(input: &[T], output: &[T]) {
    let alignment = Alignment::new(input, output);
    assert!(alignment.runs().all(|run| run.is_kept == (run.input == run.output)));
    assert!(alignment.runs().flat_map(|run| run.input).eq(input));
    assert!(alignment.runs().flat_map(|run| run.output).eq(output));
}

#[test]
fn alignments_are_shortest() {
    let mut random = Rng::with_seed(1);
    for _ in 0..5000 {
        let [input, output] = [(); 2].map(|()| random_word(&mut random, 3, 9));
        assert_is_an_alignment(&input, &output);
        assert_eq!(
            distance(&input, &output),
            plain_distance(&input, &output),
            "{input:?} {output:?}"
        );
    }
}

#[test]
fn sequences_past_the_bound_are_still_aligned() {
    assert_is_an_alignment(&[0; 9000], &[1; 7000]);
}

#[test]
fn the_bit_parallel_distance_agrees_with_the_table() {
    let (mut random, mut myers) = (Rng::with_seed(2), Myers::default());
    for longest in [3, 64].into_iter().cycle().take(2000) {
        let [word, short] =
            [2 * longest, longest].map(|longest| random_word(&mut random, 3, longest));
        assert_eq!(
            myers.distance(&word, &short, |symbol| symbol.0 as u8),
            plain_distance(&word, &short)
        );
    }
}
