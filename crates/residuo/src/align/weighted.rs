//! The usual table of edit costs (Wagner and Fischer 1974), for replacements of any cost.

use super::{Alignment, Edit};

impl<'a, T: PartialEq> Alignment<'a, T> {
    /// Aligns two short sequences at the least cost, where inserting or deleting an item costs 1.
    /// Edits come as late as they can. It takes the product of the lengths in time and memory.
    pub fn weighted(input: &'a [T], output: &'a [T], replacing: impl Fn(&T, &T) -> f32) -> Self {
        let width = output.len() + 1;
        // Each cell has the cost of aligning what is left of the two, and the first edit.
        let mut table = vec![(0.0, Edit::Keep); (input.len() + 1) * width];
        for read in (0..=input.len()).rev() {
            for written in (0..=output.len()).rev() {
                let cell = read * width + written;
                let mut best = match (input.get(read), output.get(written)) {
                    (None, None) => continue,
                    (Some(from), Some(to)) if from == to => (table[cell + width + 1].0, Edit::Keep),
                    (Some(from), Some(to)) => {
                        (table[cell + width + 1].0 + replacing(from, to), Edit::Replace)
                    }
                    _ => (f32::INFINITY, Edit::Keep),
                };
                if read < input.len() && table[cell + width].0 + 1.0 < best.0 {
                    best = (table[cell + width].0 + 1.0, Edit::Delete);
                }
                if written < output.len() && table[cell + 1].0 + 1.0 < best.0 {
                    best = (table[cell + 1].0 + 1.0, Edit::Insert);
                }
                table[cell] = best;
            }
        }
        let mut edits = Vec::new();
        let mut cell = 0;
        while cell + 1 < table.len() {
            let edit = table[cell].1;
            edits.push(edit);
            cell += width * usize::from(edit != Edit::Insert) + usize::from(edit != Edit::Delete);
        }
        Self { input, output, edits }
    }
}
