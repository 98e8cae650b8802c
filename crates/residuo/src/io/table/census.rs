//! What was met while reading a file.

/// How many rows are of some kind, and the first of them.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Occurrences {
    pub count: u64,
    pub first_line: u64,
}

impl Occurrences {
    #[inline]
    pub fn add(&mut self, line: u64) {
        if self.count == 0 {
            self.first_line = line;
        }
        self.count += 1;
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Census {
    pub rows: u64,
    pub invalid: u64,
    pub blank: u64,
    pub title: u64,
    pub comments: u64,
    pub repeated_headers: u64,
    pub totals: u64,
    pub filtered: u64,
    pub unmatched: u64,
    pub malformed: Occurrences,
    pub unknown_outputs: Occurrences,
    /// Pairs or forms that are labelled as wrong, of which no learner can make use.
    pub left_out: Occurrences,
    /// Rows of a paradigm that are all gaps.
    pub formless: Occurrences,
    pub variants: Occurrences,
    pub empty_words: Occurrences,
    pub rounded_counts: Occurrences,
    pub zero_counts: Occurrences,
}

impl Census {
    /// How many rows of each kind were not data.
    pub fn skipped(&self) -> [(u64, &'static str); 7] {
        [
            (self.title, "title row"),
            (self.blank, "blank row"),
            (self.comments, "comment"),
            (self.repeated_headers, "repeated header"),
            (self.totals, "total"),
            (self.filtered, "filtered row"),
            (self.unmatched, "unmatched line"),
        ]
    }

    /// How many rows of any kind were not passed on.
    pub fn all_skipped(&self) -> u64 {
        let faulty = self.malformed.count + self.unknown_outputs.count + self.left_out.count;
        faulty + self.formless.count + self.skipped().iter().map(|(count, _)| count).sum::<u64>()
    }

    /// The rows that the user should hear about, by what they have.
    pub fn remarks(&self) -> [(Occurrences, &'static str); 8] {
        [
            (self.malformed, "a fault, skipped"),
            (self.formless, "no forms, left out"),
            (self.variants, "several forms in a cell, of which the first is read"),
            (
                self.unknown_outputs,
                "a blank or missing output, left out as not known; <eps> is the empty word",
            ),
            (self.empty_words, "an empty cell, read as the empty word"),
            (self.rounded_counts, "a count that is not a whole number"),
            (self.zero_counts, "a zero or missing count, taken as less than any other"),
            (self.left_out, "the label of a counter-example, left out"),
        ]
    }
}
