//! An alignment between any two scripts, learned from pairs by expectation maximisation.
//!
//! Each input symbol writes a *chunk* of the output, which may be empty. The probability of each
//! chunk given its symbol is fitted by the forward-backward algorithm (Ristad and Yianilos 1998;
//! Jiampojamarn, Kondrak and Sherif 2007). Unlike theirs, a step always reads one symbol, and
//! an empty chunk pays a penalty, so that a few long ones do not swallow the output.
//!
//! Paths keep near the diagonal and a bounded sample is fitted, so the time is linear in the data.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::corpus::WordList;
use crate::stats::random_order;
use crate::symbol::Symbol;
use crate::{Context, Result};

/// Alignments hardly change after this many rounds.
const ROUNDS: usize = 10;
/// A chunk may always be this long. It may be longer where the outputs are.
const USUAL_LONGEST_CHUNK: usize = 4;
/// The most output symbols for each input symbol, on average over a pair.
const GREATEST_RATIO: usize = 200;
/// How far a path may stray from the diagonal, in output symbols, beyond one chunk.
const BAND: usize = 32;
/// The most arcs in the lattice of one pair, and in those of the whole sample.
const MOST_ARCS: usize = 4_000_000;
const SAMPLE_ARCS: usize = 4_000_000;
/// Past that, a pair still joins the sample if it has a symbol that the sample has less often than
/// this, until the sample is so many times as large.
const RARE_BELOW: usize = 20;
const ROOM_FOR_RARE: usize = 3;
/// The factor that an empty chunk pays. Each one makes another chunk longer, so this restrains both.
const SILENCE_PENALTY: f64 = 0.17;
/// How much likelier it is at the start that a symbol writes itself. It settles small samples.
const COPYING_ODDS: f64 = 10.0;
/// How many uses of a symbol are shared out as the chunks of all symbols are, for the rare ones.
const SHARED_USES: f64 = 0.5;
/// The weight of a chunk that the sample never allowed for its symbol.
const UNSEEN_WEIGHT: f64 = 1e-12;
/// A path must be this many times as likely to displace another, so that rounding breaks no tie.
const CLEAR_LEAD: f64 = 1.000_001;

const EMPTY_CHUNK: u32 = 0;
const UNSEEN: u32 = u32::MAX;

/// Cuts outputs into one chunk for each input symbol.
///
/// ```
/// use residuo::align::Aligner;
/// use residuo::corpus::WordList;
/// use residuo::symbol::Symbol;
///
/// let word = |text: &str| Vec::from_iter(text.bytes().map(|byte| Symbol(byte.into())));
/// let inputs = WordList::from_iter(["ax", "xa", "a", "xx"].map(word));
/// let outputs = WordList::from_iter(["AKS", "KSA", "A", "KSKS"].map(word));
/// let aligner = Aligner::learn(&inputs, &outputs, &Default::default())?;
/// assert_eq!(aligner.align(&word("axa"), &word("AKSA")), Some(vec![1, 2, 1]));
/// # Ok::<(), residuo::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Aligner {
    longest_chunk: usize,
    /// A trie: the chunk that a chunk and one more symbol make.
    chunks: FxHashMap<(u32, Symbol), u32>,
    /// The number of each link between an input symbol and a chunk.
    numbers: FxHashMap<(Symbol, u32), u32>,
    weights: Vec<f64>,
}

/// That a symbol writes a chunk.
struct Link {
    symbol: Symbol,
    chunk: u32,
    length: usize,
}

impl Aligner {
    /// Learns from inputs and their outputs. The two sides need not share an alphabet.
    pub fn learn(inputs: &WordList, outputs: &WordList, context: &Context) -> Result<Self> {
        let mut aligner = Self {
            longest_chunk: longest_chunk(inputs, outputs),
            chunks: FxHashMap::default(),
            numbers: FxHashMap::default(),
            weights: Vec::new(),
        };
        let mut links = Vec::new();
        let mut lattices = Vec::new();
        let ratio = outputs.symbols().len() as f64 / inputs.symbols().len().max(1) as f64;
        for (pair, band) in aligner.sample(inputs, outputs) {
            context.check()?;
            let (input, output) = (&inputs[pair], &outputs[pair]);
            let chunks = band.chunks(output, |shorter, symbol| {
                let next = aligner.chunks.len() as u32 + 1;
                *aligner.chunks.entry((shorter, symbol)).or_insert(next)
            });
            lattices.push(band.lattice(|read, span| {
                let (symbol, chunk) = (input[read], chunks[band.slot(&span)]);
                *aligner.numbers.entry((symbol, chunk)).or_insert_with(|| {
                    let odds = if output[span.clone()] == [symbol] { COPYING_ODDS } else { 1.0 };
                    aligner.weights.push(odds * first_weight(span.len(), ratio));
                    links.push(Link { symbol, chunk, length: span.len() });
                    links.len() as u32 - 1
                })
            }));
        }
        for round in 0..ROUNDS {
            context.progress("aligning", round as u64, Some(ROUNDS as u64))?;
            let mut uses = vec![0.0; links.len()];
            for lattice in &lattices {
                lattice.count_uses(&aligner.weights, &mut uses);
            }
            aligner.maximise(&links, &uses);
        }
        Ok(aligner)
    }

    /// How many output symbols each input symbol writes, in the likeliest alignment. `None` if
    /// there is no input to write the output, or the pair is too large or too lopsided.
    pub fn align(&self, input: &[Symbol], output: &[Symbol]) -> Option<Vec<u16>> {
        let band = Band::new(input.len(), output.len(), self.longest_chunk)?;
        let chunks = band.chunks(output, |shorter, symbol| {
            self.chunks.get(&(shorter, symbol)).copied().unwrap_or(UNSEEN)
        });
        let lattice = band.lattice(|read, span| match chunks[band.slot(&span)] {
            UNSEEN => UNSEEN,
            chunk => self.numbers.get(&(input[read], chunk)).copied().unwrap_or(UNSEEN),
        });
        let cells = lattice.best_path(&self.weights);
        let written =
            |read: usize| band.columns(read).start + cells[read] - lattice.rows[read].cells.start;
        Some((0..input.len()).map(|read| (written(read + 1) - written(read)) as u16).collect())
    }

    /// The pairs to fit, each with its band.
    fn sample(&self, inputs: &WordList, outputs: &WordList) -> Vec<(usize, Band)> {
        let mut uses: FxHashMap<Symbol, usize> = FxHashMap::default();
        let mut sample = Vec::new();
        let mut arcs = 0;
        for pair in random_order(inputs.len()) {
            let input = &inputs[pair];
            let is_rare = |symbol| uses.get(symbol).is_none_or(|&count| count < RARE_BELOW);
            let has_room = arcs < SAMPLE_ARCS
                || arcs < ROOM_FOR_RARE * SAMPLE_ARCS && input.iter().any(is_rare);
            if has_room
                && let Some(band) = Band::new(input.len(), outputs[pair].len(), self.longest_chunk)
            {
                arcs += band.arc_count();
                input.iter().for_each(|&symbol| *uses.entry(symbol).or_default() += 1);
                sample.push((pair, band));
            }
        }
        sample
    }

    /// Sets each link's weight from how often it is expected to be used.
    fn maximise(&mut self, links: &[Link], uses: &[f64]) {
        let mut of_symbol: FxHashMap<Symbol, f64> = FxHashMap::default();
        let mut of_chunk = vec![0.0; self.chunks.len() + 1];
        for (link, used) in links.iter().zip(uses) {
            *of_symbol.entry(link.symbol).or_default() += used;
            of_chunk[link.chunk as usize] += used;
        }
        let total: f64 = uses.iter().sum();
        for ((link, used), weight) in links.iter().zip(uses).zip(&mut self.weights) {
            let shared = SHARED_USES * of_chunk[link.chunk as usize] / total.max(1.0);
            let probability = (used + shared) / (of_symbol[&link.symbol] + SHARED_USES);
            *weight = probability.max(UNSEEN_WEIGHT) * penalty(link.length);
        }
    }
}

/// Half as long again as the output for each symbol, in all but the most lopsided hundredth of pairs.
fn longest_chunk(inputs: &WordList, outputs: &WordList) -> usize {
    let mut ratios = Vec::new();
    for (input, output) in inputs.iter().zip(outputs.iter()) {
        ratios.push(output.len().div_ceil(input.len().max(1)).min(GREATEST_RATIO));
    }
    ratios.sort_unstable();
    let high = ratios.iter().rev().nth(ratios.len() / 100).copied().unwrap_or(0);
    USUAL_LONGEST_CHUNK.max(high + high / 2)
}

fn penalty(length: usize) -> f64 {
    if length == 0 { SILENCE_PENALTY } else { 1.0 }
}

/// Before anything is known, chunks are expected to be about as long as the average.
fn first_weight(length: usize, ratio: f64) -> f64 {
    let distance = length as f64 - ratio;
    libm::exp(-distance * distance / (2.0 * ratio.max(1.0))).max(UNSEEN_WEIGHT) * penalty(length)
}

/// The part of a pair's grid of positions that paths may use.
#[derive(Clone, Copy)]
struct Band {
    inputs: usize,
    outputs: usize,
    longest: usize,
}

impl Band {
    fn new(inputs: usize, outputs: usize, longest: usize) -> Option<Self> {
        if inputs == 0 || outputs > GREATEST_RATIO * inputs {
            return None;
        }
        let longest = longest.max((2 * outputs).div_ceil(inputs)).min(outputs);
        Some(Self { inputs, outputs, longest }).filter(|band| band.arc_count() <= MOST_ARCS)
    }

    /// How much of the output may have been written after so many input symbols.
    fn columns(&self, read: usize) -> Range<usize> {
        let diagonal = (read as u64 * self.outputs as u64 / self.inputs as u64) as usize;
        let reach = BAND + self.longest;
        let needed = self.outputs.saturating_sub((self.inputs - read) * self.longest);
        let possible = self.outputs.min(read * self.longest);
        needed.max(diagonal.saturating_sub(reach))..possible.min(diagonal + reach) + 1
    }

    /// An upper bound.
    fn arc_count(&self) -> usize {
        let cells: usize = (0..self.inputs).map(|read| self.columns(read).len()).sum();
        cells.saturating_mul(self.longest + 1)
    }

    /// Where [`Band::chunks`] lists a span of the output.
    fn slot(&self, span: &Range<usize>) -> usize {
        span.start * (self.longest + 1) + span.len()
    }

    /// The chunk of each span of the output, given the chunk that one more symbol makes.
    fn chunks(&self, output: &[Symbol], mut longer: impl FnMut(u32, Symbol) -> u32) -> Vec<u32> {
        let mut chunks = vec![EMPTY_CHUNK; (output.len() + 1) * (self.longest + 1)];
        for start in 0..output.len() {
            let mut chunk = EMPTY_CHUNK;
            for end in start + 1..=output.len().min(start + self.longest) {
                if chunk != UNSEEN {
                    chunk = longer(chunk, output[end - 1]);
                }
                chunks[self.slot(&(start..end))] = chunk;
            }
        }
        chunks
    }

    /// All its paths, given the link between an input position and a span of the output.
    fn lattice(&self, mut link: impl FnMut(usize, Range<usize>) -> u32) -> Lattice {
        let mut rows = vec![Row { arcs: 0..0, cells: 0..1 }];
        let mut arcs = Vec::with_capacity(self.arc_count());
        for read in 0..self.inputs {
            let ends = self.columns(read + 1);
            let sources = rows[read].cells.clone();
            let first_arc = arcs.len();
            for (from, start) in sources.clone().zip(self.columns(read)) {
                for end in start.max(ends.start)..ends.end.min(start + self.longest + 1) {
                    let to = (sources.end + end - ends.start) as u32;
                    arcs.push(Arc { from: from as u32, to, link: link(read, start..end) });
                }
            }
            let cells = sources.end..sources.end + ends.len();
            rows.push(Row { arcs: first_arc..arcs.len(), cells });
        }
        arcs.shrink_to_fit();
        Lattice { rows, arcs }
    }
}

/// The alignments of one pair, as paths from the first cell to the last.
struct Lattice {
    rows: Vec<Row>,
    arcs: Vec<Arc>,
}

/// The cells after some number of input symbols, and the arcs that enter them.
struct Row {
    arcs: Range<usize>,
    cells: Range<usize>,
}

struct Arc {
    from: u32,
    to: u32,
    link: u32,
}

impl Lattice {
    fn cell_count(&self) -> usize {
        self.rows[self.rows.len() - 1].cells.end
    }

    /// Adds the probability of using each link to `uses`, by the forward-backward algorithm.
    fn count_uses(&self, weights: &[f64], uses: &mut [f64]) {
        let mut forward = vec![0.0; self.cell_count()];
        forward[0] = 1.0;
        let mut scales = Vec::with_capacity(self.rows.len());
        for row in &self.rows {
            for arc in &self.arcs[row.arcs.clone()] {
                forward[arc.to as usize] += forward[arc.from as usize] * weights[arc.link as usize];
            }
            scales.push(normalise(&mut forward[row.cells.clone()]));
        }
        let mut backward = vec![0.0; forward.len()];
        backward[forward.len() - 1] = 1.0;
        for (row, scale) in self.rows.iter().zip(scales).rev() {
            for arc in &self.arcs[row.arcs.clone()] {
                let onward = weights[arc.link as usize] * scale * backward[arc.to as usize];
                backward[arc.from as usize] += onward;
                // `min` also puts a number in place of the product of zero and an overflow.
                uses[arc.link as usize] += (forward[arc.from as usize] * onward).min(1.0);
            }
        }
    }

    /// The cell in each row of the likeliest path. Among equals, output is written early.
    fn best_path(&self, weights: &[f64]) -> Vec<usize> {
        let mut best = vec![0.0; self.cell_count()];
        let mut sources = vec![None; best.len()];
        best[0] = 1.0;
        for row in &self.rows {
            for arc in self.arcs[row.arcs.clone()].iter().rev() {
                let (from, to) = (arc.from as usize, arc.to as usize);
                let weight = weights.get(arc.link as usize).copied().unwrap_or(UNSEEN_WEIGHT);
                let is_reached = from == 0 || sources[from].is_some();
                let leads = sources[to].is_none() || best[from] * weight > best[to] * CLEAR_LEAD;
                if is_reached && leads {
                    best[to] = best[from] * weight;
                    sources[to] = Some(from);
                }
            }
            normalise(&mut best[row.cells.clone()]);
        }
        let mut path =
            Vec::from_iter(std::iter::successors(Some(best.len() - 1), |&it| sources[it]));
        path.reverse();
        path
    }
}

/// Scales a row to add up to one, so that long pairs do not underflow, and gives the factor.
fn normalise(row: &mut [f64]) -> f64 {
    let scale = 1.0 / row.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    row.iter_mut().for_each(|value| *value *= scale);
    scale
}
