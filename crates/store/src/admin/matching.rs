//! Tells which known student each row of a roster is. A wrong match would open one child's history to another.

use std::collections::{HashMap, VecDeque};
use std::hash::Hash;

use rapt_protocol::admin::RosterEntry;

/// Of namesakes whose ids or addresses differ, so that no list takes quadratic time.
const MOST_TRIED: usize = 100;

fn agree(a: &Option<String>, b: &Option<String>) -> bool {
    a.is_none() || b.is_none() || a == b
}

struct Matching<'a> {
    known: &'a [RosterEntry],
    rows: &'a [RosterEntry],
    found: Vec<Option<usize>>,
    taken: Vec<bool>,
}

impl<'a> Matching<'a> {
    /// Pairs, in order, those left over that have the same key and `fit`.
    fn pair_by<K: Hash + Eq>(
        &mut self,
        key: impl Fn(&'a RosterEntry) -> Option<K>,
        fit: impl Fn(&RosterEntry, &RosterEntry) -> bool,
    ) {
        let mut waiting: HashMap<K, VecDeque<usize>> = HashMap::new();
        for (index, student) in self.known.iter().enumerate().filter(|(index, _)| !self.taken[*index]) {
            key(student).into_iter().for_each(|key| waiting.entry(key).or_default().push_back(index));
        }
        for (row, found) in self.rows.iter().zip(&mut self.found).filter(|(_, found)| found.is_none()) {
            let Some(alike) = key(row).and_then(|key| waiting.get_mut(&key)) else { continue };
            *found = alike
                .iter()
                .take(MOST_TRIED)
                .position(|&index| fit(&self.known[index], row))
                .and_then(|place| alike.remove(place));
            found.iter().for_each(|&index| self.taken[index] = true);
        }
    }
}

fn count<'a>(keys: impl Iterator<Item = &'a String>) -> HashMap<&'a String, usize> {
    keys.fold(HashMap::new(), |mut counts, key| {
        *counts.entry(key).or_default() += 1;
        counts
    })
}

/// How much of a row can be believed.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Trust {
    /// People type their own names and addresses.
    Id,
    /// The address is their own account's.
    IdAndAddress,
    /// It is the teacher's list.
    All,
}

/// A spreadsheet drops the zeros in front of a number.
pub(super) fn without_zeros(id: &str) -> &str {
    if id.bytes().all(|byte| byte.is_ascii_digit()) { id.trim_start_matches('0') } else { id }
}

fn given_name(entry: &RosterEntry) -> Option<String> {
    entry.name.split_whitespace().next().map(str::to_lowercase)
}

/// For each of `rows`, its place in `known`. Of students whom nothing tells apart, the first is matched first.
/// One who is `self_named` is never matched by that name alone.
pub(super) fn match_rows(
    known: &[RosterEntry],
    self_named: impl Fn(usize) -> bool,
    rows: &[RosterEntry],
    trust: Trust,
) -> Vec<Option<usize>> {
    let mut matching = Matching { known, rows, found: vec![None; rows.len()], taken: vec![false; known.len()] };
    let same_id = |a: &RosterEntry, b: &RosterEntry| agree(&a.external_id, &b.external_id);
    matching.pair_by(|it| it.external_id.as_ref(), |_, _| true);
    if trust == Trust::Id {
        return matching.found;
    }
    matching.pair_by(|it| Some((it.email.as_ref()?, it.name.to_lowercase())), |_, _| true);
    // Siblings may share a parent's address, and a family name too.
    let emails = [known, rows].map(|all| count(all.iter().filter_map(|it| it.email.as_ref())));
    let is_own = |email: &&String| emails.iter().all(|counts| counts.get(email) == Some(&1));
    let is_same = |a: &RosterEntry, b: &RosterEntry| same_id(a, b) && given_name(a) == given_name(b);
    matching.pair_by(|it| it.email.as_ref().filter(is_own), |a, b| trust == Trust::IdAndAddress || is_same(a, b));
    if trust == Trust::All {
        matching.pair_by(|it| Some((without_zeros(it.external_id.as_ref()?), &it.name)), |_, _| true);
        matching.pair_by(|it| Some((&it.name, &it.email, &it.external_id)), |_, _| true);
        matching.taken.iter_mut().enumerate().for_each(|(index, taken)| *taken |= self_named(index));
        matching.pair_by(|it| Some(it.name.to_lowercase()), |a, b| same_id(a, b) && agree(&a.email, &b.email));
    }
    matching.found
}
