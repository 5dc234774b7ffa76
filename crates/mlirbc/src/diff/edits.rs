//! Where two sequences differ, found in about linear time.
//!
//! Myers' algorithm is quadratic for sequences that differ throughout. So long ones are first cut at runs that occur
//! once in each, and what is still long is compared a window at a time.

use std::ops::Range;

use foldhash::HashMap;
use imara_diff::{Algorithm, Diff, Interner, Token};

use super::pair::{Pair, zip};

/// The items of each sequence that lie between two matches.
pub type Gap = Pair<Range<usize>>;

/// The most items of each sequence that Myers' algorithm gets at once.
const WINDOW: usize = 1024;
/// The length of the runs at which long sequences are cut.
const ANCHOR_LENGTH: usize = 8;

/// The gaps between the matches of two sequences, in order.
pub fn find_gaps(tokens: Pair<&[Token]>) -> Vec<Gap> {
    let ends = tokens.map(<[Token]>::len);
    if ends.old.max(ends.new) <= WINDOW {
        return myers(tokens, ends.map(|end| 0..end));
    }
    let (mut gaps, mut done) = (Vec::new(), Pair::default());
    for anchor in anchors(tokens).into_iter().chain([ends]) {
        compare_by_windows(tokens, done.with(anchor, |start, end| start..end), &mut gaps);
        done = anchor.map(|position| position + 1);
    }
    gaps.dedup_by(|second, first| {
        let is_adjacent = first.old.end == second.old.start && first.new.end == second.new.start;
        if is_adjacent {
            (first.old.end, first.new.end) = (second.old.end, second.new.end);
        }
        is_adjacent
    });
    gaps
}

fn slices<'a>(tokens: Pair<&'a [Token]>, ranges: &Gap) -> Pair<&'a [Token]> {
    tokens.with(ranges.clone(), |tokens, range| &tokens[range])
}

fn myers(tokens: Pair<&[Token]>, ranges: Gap) -> Vec<Gap> {
    // The algorithm's tables are as long as the highest token, so these few are numbered anew.
    let mut interner = Interner::new(ranges.old.len());
    let local =
        slices(tokens, &ranges).map(|tokens| Vec::from_iter(tokens.iter().map(|&token| interner.intern(token))));
    let mut diff = Diff::default();
    diff.compute_with(Algorithm::Myers, &local.old, &local.new, interner.num_tokens());
    let in_whole =
        |range: &Range<usize>, part: Range<u32>| range.start + part.start as usize..range.start + part.end as usize;
    diff.hunks().map(|hunk| ranges.as_ref().with(Pair { old: hunk.before, new: hunk.after }, in_whole)).collect()
}

/// The starts of as many runs as possible that occur once in each sequence, and in the same order.
fn anchors(tokens: Pair<&[Token]>) -> Vec<Pair<usize>> {
    let starts = tokens.map(|tokens| {
        let mut only_start = HashMap::default();
        for (start, run) in tokens.windows(ANCHOR_LENGTH).enumerate() {
            only_start.entry(run).and_modify(|only| *only = None).or_insert(Some(start));
        }
        only_start
    });
    let runs = tokens.old.windows(ANCHOR_LENGTH);
    let unique = runs.filter_map(|run| starts.as_ref().map(|starts| *starts.get(run)?).both());
    longest_ascending(&unique.collect::<Vec<_>>())
}

/// The longest subsequence whose new positions ascend, by patience sorting.
fn longest_ascending(pairs: &[Pair<usize>]) -> Vec<Pair<usize>> {
    let (mut last_of_length, mut previous) = (Vec::<usize>::new(), Vec::with_capacity(pairs.len()));
    for (index, pair) in pairs.iter().enumerate() {
        let length = last_of_length.partition_point(|&last| pairs[last].new < pair.new);
        previous.push(last_of_length[..length].last().copied());
        match last_of_length.get_mut(length) {
            Some(last) => *last = index,
            None => last_of_length.push(index),
        }
    }
    let backwards = std::iter::successors(last_of_length.last().copied(), |&index| previous[index]);
    let mut longest: Vec<_> = backwards.map(|index| pairs[index]).collect();
    longest.reverse();
    longest
}

fn compare_by_windows(tokens: Pair<&[Token]>, mut rest: Gap, gaps: &mut Vec<Gap>) {
    let is_match = |pair: &Pair<&Token>| !pair.differs();
    let suffix = zip(slices(tokens, &rest).map(|tokens| tokens.iter().rev())).take_while(is_match).count();
    rest = rest.map(|range| range.start..range.end - suffix);
    loop {
        let prefix = zip(slices(tokens, &rest)).take_while(is_match).count();
        rest = rest.map(|range| range.start + prefix..range.end);
        if rest.old.is_empty() || rest.new.is_empty() {
            return gaps.extend((rest.old.len() != rest.new.len()).then_some(rest));
        }
        let window = rest.as_ref().map(|range| range.start..range.end.min(range.start + WINDOW));
        let mut found = myers(tokens, window.clone());
        if window == rest {
            return gaps.extend(found);
        }
        // Gaps late in the window may only be there because it ends. The first gap is at its start, so one stays.
        found.retain(|gap| (gap.old.start - window.old.start).max(gap.new.start - window.new.start) < WINDOW / 2);
        if found == [window.clone()] {
            // Nothing matches. If one sequence is much the longer, these are likely to be the items it has in excess.
            if rest.old.len() >= rest.new.len() + WINDOW {
                found[0].new.end = window.new.start;
            } else if rest.new.len() >= rest.old.len() + WINDOW {
                found[0].old.end = window.old.start;
            }
        }
        let last = found.last().expect("sequences that start differently have a gap there");
        rest = rest.with(last.as_ref(), |rest, last| last.end..rest.end);
        gaps.extend(found);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The lengths of the gaps, after a check that all else matches.
    fn gap_lengths(old: &[u32], new: &[u32]) -> Vec<(usize, usize)> {
        let tokens = Pair { old, new }.map(|items| Vec::from_iter(items.iter().map(|&item| Token(item))));
        let gaps = find_gaps(tokens.as_ref().map(Vec::as_slice));
        let mut matched = tokens.clone();
        for gap in gaps.iter().rev() {
            matched.old.drain(gap.old.clone());
            matched.new.drain(gap.new.clone());
        }
        assert_eq!(matched.old, matched.new);
        gaps.iter().map(|gap| (gap.old.len(), gap.new.len())).collect()
    }

    #[test]
    fn edits_far_apart_are_found_exactly() {
        for period in [50, u32::MAX] {
            let old: Vec<u32> = (0..20_000).map(|index| index % period).collect();
            let mut new = old.clone();
            new.drain(15_000..15_003);
            new.splice(9_000..9_000, 100_000..103_000);
            new[100] = 200_000;
            assert_eq!(gap_lengths(&old, &new), [(1, 1), (0, 3_000), (3, 0)], "{period}");
        }
    }

    #[test]
    fn sequences_that_differ_throughout_still_match_where_they_are_paired() {
        let scrambled =
            |factor: u32| Vec::from_iter((0..5_000).map(|index: u32| (index.pow(2).wrapping_mul(factor) >> 9) % 97));
        assert!(gap_lengths(&scrambled(31), &scrambled(57)).len() > 100);
    }
}
