//! From each rater's marks to one label for each window, and from those to the raters' consensus.

use std::ops::Range;

/// The label that holds for most of `window`, or the earliest of those that hold equally long.
/// Each mark holds from its time until the next. None if no mark reaches the window.
pub fn longest_held<L: PartialEq>(marks: &[(u32, L)], window: Range<u32>) -> Option<&L> {
    let marks = &marks[marks.partition_point(|mark| mark.0 <= window.start).saturating_sub(1)..];
    let mut held: Vec<(&L, u32)> = Vec::new();
    for (index, (from, label)) in marks.iter().take_while(|mark| mark.0 < window.end).enumerate() {
        let until = marks.get(index + 1).map_or(window.end, |next| next.0.min(window.end));
        let length = until - window.start.max(*from);
        match held.iter_mut().find(|(known, _)| *known == label) {
            Some((_, total)) => *total += length,
            None => held.push((label, length)),
        }
    }
    held.into_iter().rev().max_by_key(|(_, total)| *total).map(|(label, _)| label)
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Vote {
    Won(usize),
    Tied,
}

impl Vote {
    pub fn winner(self) -> Option<usize> {
        match self {
            Self::Won(label) => Some(label),
            Self::Tied => None,
        }
    }
}

/// The label with the most votes. None without any.
pub fn majority(labels: impl IntoIterator<Item = usize>) -> Option<Vote> {
    let mut labels: Vec<_> = labels.into_iter().collect();
    labels.sort_unstable();
    let most = labels.chunk_by(PartialEq::eq).map(<[_]>::len).max()?;
    let mut leaders = labels.chunk_by(PartialEq::eq).filter(|votes| votes.len() == most);
    let leader = leaders.next()?[0];
    Some(if leaders.next().is_some() { Vote::Tied } else { Vote::Won(leader) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_takes_the_label_that_holds_longest() {
        let marks = [(2, 'a'), (5, 'b'), (9, 'a'), (15, 'c')];
        let labels = [0..2, 0..8, 4..10, 3..12, 14..40].map(|window| longest_held(&marks, window).copied());
        assert_eq!(labels, [None, Some('a'), Some('b'), Some('a'), Some('c')]);
    }

    #[test]
    fn a_tie_is_never_broken() {
        assert_eq!(majority([2, 0, 2, 1]), Some(Vote::Won(2)));
        assert_eq!(majority([2, 0, 2, 1, 0]), Some(Vote::Tied));
        assert_eq!(majority([]), None);
    }
}
