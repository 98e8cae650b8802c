//! Finding one sequence inside another, such as a stem in a form that has affixes around it.
//!
//! Unit costs charge for every letter of an affix, and so scatter a stem over a long one. Here
//! insertions at either end are free, and a gap costs extra to open (Gotoh, 1982). Nothing is
//! replaced. Time and memory are the product of the two lengths.

use std::iter::repeat_n;

use super::{Alignment, Edit};

const NEVER: i32 = i32::MIN / 2;

/// What each edit adds to the score of an alignment.
pub(crate) struct Affine<Worth> {
    /// The score for keeping an item.
    pub keep: Worth,
    pub delete: i32,
    /// For an insertion between two kept items.
    pub insert: i32,
    /// For each run of edits between two kept items.
    pub gap: i32,
}

/// The best score of an alignment that has just kept an item, and of one inside a gap.
#[derive(Clone, Copy)]
struct Cell {
    kept: i32,
    in_gap: i32,
}

/// The best alignment's score, and how much of each sequence lies up to its last kept item.
struct End {
    score: i32,
    read: usize,
    written: usize,
}

impl<Worth> Affine<Worth> {
    /// The score of the best alignment.
    pub fn score<T: Copy + Eq>(&self, input: &[T], output: &[T]) -> i32
    where
        Worth: Fn(T) -> i32,
    {
        self.fill(input, output).1.score
    }

    /// The best alignment. Deletions come before insertions, except before the first kept item.
    pub fn align<'a, T: Copy + Eq>(&self, input: &'a [T], output: &'a [T]) -> Alignment<'a, T>
    where
        Worth: Fn(T) -> i32,
    {
        let (cells, End { mut read, mut written, .. }) = self.fill(input, output);
        let cell = |read: usize, written: usize| cells[read * (output.len() + 1) + written];
        // The edits are found from last to first.
        let mut edits = Vec::with_capacity(output.len() + 4);
        edits.extend(repeat_n(Edit::Insert, output.len() - written));
        edits.extend(repeat_n(Edit::Delete, input.len() - read));
        while read > 0 {
            edits.push(Edit::Keep);
            read -= 1;
            written -= 1;
            let before = cell(read, written);
            if before.kept.max(before.in_gap) < self.delete * read as i32 {
                break;
            }
            let mut deleted = 0;
            let mut is_in_gap = before.in_gap > before.kept;
            while is_in_gap {
                let by_deleting = self.opened(cell(read - 1, written)) + self.delete;
                if by_deleting >= self.opened(cell(read, written - 1)) + self.insert {
                    read -= 1;
                    deleted += 1;
                } else {
                    written -= 1;
                    edits.push(Edit::Insert);
                }
                is_in_gap = cell(read, written).in_gap > cell(read, written).kept + self.gap;
            }
            edits.extend(repeat_n(Edit::Delete, deleted));
        }
        edits.extend(repeat_n(Edit::Delete, read).chain(repeat_n(Edit::Insert, written)));
        edits.reverse();
        Alignment { input, output, edits }
    }

    /// The best score with a gap open.
    fn opened(&self, cell: Cell) -> i32 {
        cell.in_gap.max(cell.kept + self.gap)
    }

    fn fill<T: Copy + Eq>(&self, input: &[T], output: &[T]) -> (Vec<Cell>, End)
    where
        Worth: Fn(T) -> i32,
    {
        let width = output.len() + 1;
        let size = (input.len() + 1).saturating_mul(width);
        let mut cells = vec![Cell { kept: NEVER, in_gap: NEVER }; size];
        let mut best = End { score: self.delete * input.len() as i32, read: 0, written: 0 };
        for (read, &item) in (1..).zip(input) {
            let worth = (self.keep)(item);
            for written in 1..width {
                let at = read * width + written;
                let by_deleting = self.opened(cells[at - width]) + self.delete;
                cells[at].in_gap = by_deleting.max(self.opened(cells[at - 1]) + self.insert);
                if output[written - 1] == item {
                    let before = cells[at - width - 1];
                    let as_first = self.delete * (read as i32 - 1);
                    cells[at].kept = worth + before.kept.max(before.in_gap).max(as_first);
                    let score = cells[at].kept + self.delete * (input.len() - read) as i32;
                    if score > best.score {
                        best = End { score, read, written };
                    }
                }
            }
        }
        (cells, best)
    }
}
