//! From the raters' labels of a window to their consensus.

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
    fn a_tie_is_never_broken() {
        assert_eq!(majority([2, 0, 2, 1]), Some(Vote::Won(2)));
        assert_eq!(majority([2, 0, 2, 1, 0]), Some(Vote::Tied));
        assert_eq!(majority([]), None);
    }
}
