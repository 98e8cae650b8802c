//! Telling vowels from consonants by how they alternate.
//!
//! Letters are the nodes of a graph whose edges join neighbours. The eigenvector of its lowest
//! eigenvalue comes closest to a split in which every edge crosses (Goldsmith and Xanthos,
//! "Learning phonological categories", 2009). The side with fewer letters is the vowels.

use std::collections::BTreeMap;
use std::hash::Hash;

use rustc_hash::FxHashMap;

/// Steps of power iteration.
const ROUNDS: usize = 60;
/// Counts are raised to this power, so that one common ending does not outweigh all other pairs.
const DAMPING: f64 = 0.7;
/// The share of the mean degree that is added to each letter's. Without it, two rare letters that
/// only meet each other would be the best split.
const SLACK: f64 = 0.1;
/// A script with more letters than this on each side is no alphabet, and gets no vowels.
const MOST_VOWELS: usize = 48;
/// How firmly a vowel must be on its side, as a share of the mean on that side.
const FIRMNESS: f64 = 0.35;

/// The vowels of these words, sorted.
pub fn find<T: Copy + Ord + Hash>(words: impl IntoIterator<Item: AsRef<[T]>>) -> Vec<T> {
    let graph = Graph::of(words);
    let leanings = graph.lowest_eigenvector();
    let count = |sign: f64| leanings.iter().filter(|&leaning| leaning * sign > 0.0).count();
    let sign = if count(1.0) <= count(-1.0) { 1.0 } else { -1.0 };
    if count(sign) > MOST_VOWELS {
        return Vec::new();
    }
    let firmness = |node: usize| leanings[node] * sign;
    let side = (0..leanings.len()).filter(|&node| firmness(node) > 0.0);
    let weight: f64 = side.clone().map(|node| graph.degrees[node]).sum();
    let mean = side.clone().map(|node| graph.degrees[node] * firmness(node)).sum::<f64>() / weight;
    side.filter(|&node| firmness(node) > FIRMNESS * mean).map(|node| graph.letters[node]).collect()
}

struct Graph<T> {
    /// The letter of each node, sorted.
    letters: Vec<T>,
    degrees: Vec<f64>,
    /// Each in both directions.
    edges: Vec<Edge>,
}

struct Edge {
    from: usize,
    to: usize,
    weight: f64,
}

impl<T: Copy + Ord + Hash> Graph<T> {
    fn of(words: impl IntoIterator<Item: AsRef<[T]>>) -> Self {
        let mut counts = FxHashMap::<(T, T), f64>::default();
        for word in words {
            for pair in word.as_ref().windows(2).filter(|pair| pair[0] != pair[1]) {
                *counts.entry((pair[0].min(pair[1]), pair[0].max(pair[1]))).or_default() += 1.0;
            }
        }
        let mut sorted = BTreeMap::new();
        for ((one, other), count) in counts {
            sorted.extend([((one, other), count), ((other, one), count)]);
        }
        let mut letters: Vec<T> = sorted.keys().map(|&(from, _)| from).collect();
        letters.dedup();
        let node = |letter| letters.partition_point(|&other| other < letter);
        let mut degrees = vec![0.0; letters.len()];
        let mut edges = Vec::new();
        for ((from, to), count) in sorted {
            let edge = Edge { from: node(from), to: node(to), weight: libm::pow(count, DAMPING) };
            degrees[edge.from] += edge.weight;
            edges.push(edge);
        }
        Self { letters, degrees, edges }
    }

    fn lowest_eigenvector(&self) -> Vec<f64> {
        let slack = SLACK * self.degrees.iter().sum::<f64>() / self.degrees.len() as f64;
        let mut vector = self.degrees.clone();
        for _ in 0..ROUNDS {
            let before = vector.clone();
            for &Edge { from, to, weight } in &self.edges {
                vector[from] -= weight / (self.degrees[from] + slack) * before[to];
            }
        }
        vector
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn vowels_are_found_in_a_small_lexicon() {
        let words = "patak miluna sorte kunim talos nepri mokusa lirat sentu pomel tiska rumon";
        assert_eq!(super::find(words.split(' ').map(str::as_bytes)), b"aeiou");
        assert_eq!(super::find([b"a"]), b"");
    }
}
