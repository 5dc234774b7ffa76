//! Lining up two sequences.

use std::ops::Range;

use imara_diff::{Interner, Token};

use super::edits::{Gap, find_gaps};
use super::pair::{Pair, zip};

/// Positions in two sequences. One is absent where an item has no counterpart.
pub type Row = Pair<Option<usize>>;

/// The most gaps that [`pair_in_place`] looks ahead.
const LOOKAHEAD: usize = 16;

/// Lines up two sequences by keys of several `levels`: by those of level 0 first, then what lies between those
/// matches by the keys of level 1, and so on. `key` gets the level and a row with one position.
pub fn align(lengths: Pair<usize>, levels: usize, key: &dyn Fn(usize, Row) -> u64) -> Vec<Row> {
    let mut aligner = Aligner { levels, key, rows: Vec::with_capacity(lengths.new) };
    aligner.align(lengths.map(|length| 0..length), 0);
    aligner.rows
}

struct Aligner<'a> {
    levels: usize,
    key: &'a dyn Fn(usize, Row) -> u64,
    rows: Vec<Row>,
}

fn only_old(position: usize) -> Row {
    Pair { old: Some(position), new: None }
}

fn only_new(position: usize) -> Row {
    Pair { old: None, new: Some(position) }
}

impl Aligner<'_> {
    fn align(&mut self, Pair { old, new }: Gap, level: usize) {
        if level == self.levels || old.is_empty() || new.is_empty() {
            return self.rows.extend(old.map(only_old).chain(new.map(only_new)));
        }
        let key = |row| (self.key)(level, row);
        let old_keys = old.clone().map(only_old).map(key);
        let new_keys = new.clone().map(only_new).map(key);
        if old_keys.clone().eq(new_keys.clone()) {
            return self.pair_off(Pair { old, new });
        }

        let mut interner = Interner::new(old.len());
        let old_tokens: Vec<_> = old_keys.map(|key| interner.intern(key)).collect();
        let new_tokens: Vec<_> = new_keys.map(|key| interner.intern(key)).collect();
        let gaps = find_gaps(Pair { old: &old_tokens, new: &new_tokens });

        let start = Pair { old: old.start, new: new.start };
        let mut done = start;
        for gap in pair_in_place(&gaps, Pair { old: &old_tokens, new: &new_tokens }) {
            let gap = start.with(gap, |start, range| start + range.start..start + range.end);
            self.pair_off(done.with(gap.as_ref(), |done, gap| done..gap.start));
            done = gap.as_ref().map(|gap| gap.end);
            self.align(gap, level + 1);
        }
        self.pair_off(Pair { old: done.old..old.end, new: done.new..new.end });
    }

    fn pair_off(&mut self, ranges: Pair<Range<usize>>) {
        self.rows.extend(zip(ranges).map(|positions| positions.map(Some)));
    }
}

/// In a run of equal items, Myers' algorithm may report one change as an insertion and a later removal, which pairs all
/// items between with the wrong neighbour. This pairs them by position instead, where that gives no more mismatches.
fn pair_in_place(mut gaps: &[Gap], tokens: Pair<&Vec<Token>>) -> Vec<Gap> {
    let mut kept = Vec::new();
    while let [first, ..] = gaps {
        let mut lengths = Pair { old: 0, new: 0 };
        let balanced_at = gaps.iter().take(LOOKAHEAD).position(|gap| {
            lengths = lengths.with(gap.as_ref(), |sum, range| sum + range.len());
            !lengths.differs()
        });
        let mismatches = balanced_at.filter(|&last| last > 0).and_then(|last| {
            let positions = zip(first.as_ref().with(gaps[last].as_ref(), |first, last| first.start..last.end));
            let mismatches = positions.filter(|&at| tokens.with(at, |tokens, at| tokens[at]).differs());
            let mismatches: Vec<_> = mismatches.take(lengths.old + 1).collect();
            (mismatches.len() <= lengths.old).then_some((last, mismatches))
        });
        let Some((last, mismatches)) = mismatches else {
            kept.push(first.clone());
            gaps = &gaps[1..];
            continue;
        };
        let runs = mismatches.chunk_by(|before, after| before.old + 1 == after.old);
        kept.extend(runs.map(|run| run[0].map(|start| start..start + run.len())));
        gaps = &gaps[last + 1..];
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Aligns letters exactly, and then regardless of case.
    fn aligned(old: &str, new: &str) -> String {
        let words = Pair { old: old.as_bytes(), new: new.as_bytes() };
        let letters = |row: Row| words.with(row, |word, position| position.map(|position| word[position]));
        let key = |level, row| {
            let letter = letters(row).old.or(letters(row).new).unwrap();
            u64::from(if level == 0 { letter } else { letter.to_ascii_lowercase() })
        };
        let show = |row| letters(row).map(|letter| char::from(letter.unwrap_or(b'-')));
        let rows = align(words.map(<[u8]>::len), 2, &key).into_iter().map(show);
        rows.map(|row| format!("{}{}", row.old, row.new)).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn gaps_are_matched_by_the_next_level() {
        assert_eq!(aligned("abcd", "axBd"), "aa -x bB c- dd");
        assert_eq!(aligned("", "a"), "-a");
    }

    #[test]
    fn a_change_among_equals_stays_in_its_place() {
        assert_eq!(aligned("aaaaxb", "AaaaxB"), "aA aa aa aa xx bB");
        assert_eq!(aligned("baaaa", "BaaaA"), "bB aa aa aa aA");
    }
}
