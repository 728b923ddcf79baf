//! Finds the name that a misspelt one was meant to be.

use std::cell::Cell;

/// Names looked at in one run. Past this, errors come without suggestions, so that time stays linear.
const CANDIDATES_PER_RUN: usize = 100_000;

/// Comparing two names takes time in the product of their lengths.
const LONGEST_NAME_BYTES: usize = 64;

#[derive(Default)]
pub(super) struct Suggester {
    spent: Cell<usize>,
}

impl Suggester {
    /// The first of the closest candidates, if it is close. A `None` is a name that was passed over.
    pub fn closest<'n>(&self, name: &str, candidates: impl Iterator<Item = Option<&'n str>>) -> Option<&'n str> {
        if name.len() > LONGEST_NAME_BYTES {
            return None;
        }
        let name = name.to_lowercase();
        let tolerance = name.chars().count() / 3;
        candidates
            .take(CANDIDATES_PER_RUN - self.spent.get())
            .inspect(|_| self.spent.set(self.spent.get() + 1))
            .flatten()
            .filter(|candidate| candidate.len().abs_diff(name.len()) <= tolerance * char::MAX.len_utf8())
            .map(|candidate| (strsim::osa_distance(&name, &candidate.to_lowercase()), candidate))
            .filter(|(distance, _)| *distance <= tolerance)
            .min_by_key(|(distance, _)| *distance)
            .map(|(_, candidate)| candidate)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn closest<'n>(name: &str, candidates: &[&'n str]) -> Option<&'n str> {
        Suggester::default().closest(name, candidates.iter().copied().map(Some))
    }

    #[test]
    fn the_closest_name_wins_and_case_is_free() {
        assert_eq!(closest("helth", &["wealth", "health"]), Some("health"));
        assert_eq!(closest("HP", &["hq", "hp"]), Some("hp"));
        assert_eq!(closest("psuh", &["pop", "push"]), Some("push"));
        assert_eq!(closest("x", &["y", "speed"]), None);
    }

    #[test]
    fn the_work_of_a_run_is_bounded() {
        let suggester = Suggester::default();
        assert_eq!(
            suggester.closest("helth", [Some("health")].into_iter().chain(std::iter::repeat(None))),
            Some("health")
        );
        assert_eq!(suggester.closest("helth", [Some("health")].into_iter()), None);
    }
}
