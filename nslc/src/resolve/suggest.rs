//! Finds the name that a misspelt one was meant to be.

use std::cell::Cell;

/// Names looked at in one run. Past this, errors come without suggestions, so that time stays linear.
const CANDIDATES_PER_RUN: usize = 100_000;

/// Comparing two names takes time in the product of their lengths.
const LONGEST_NAME_BYTES: usize = 64;

/// A shorter name begins too many others by chance.
const SHORTEST_ABBREVIATION: usize = 3;

#[derive(Default)]
pub(super) struct Suggester {
    spent: Cell<usize>,
}

impl Suggester {
    /// The first of the closest candidates, if it is close, or else one that shortens the name or is shortened
    /// by it. A `None` is a name that was passed over.
    pub fn closest<'n>(&self, name: &str, candidates: impl Iterator<Item = Option<&'n str>>) -> Option<&'n str> {
        if name.len() > LONGEST_NAME_BYTES {
            return None;
        }
        let lowercase = name.to_lowercase();
        let tolerance = name.chars().count() / 3;
        let misspelling = |candidate: &str| {
            (candidate.len().abs_diff(name.len()) <= tolerance * char::MAX.len_utf8())
                .then(|| strsim::osa_distance(&lowercase, &candidate.to_lowercase()))
                .filter(|distance| *distance <= tolerance)
        };
        let abbreviation = |candidate: &str| {
            (abbreviates(candidate, name) || abbreviates(name, candidate))
                .then(|| tolerance + candidate.len().abs_diff(name.len()))
        };
        candidates
            .take(CANDIDATES_PER_RUN - self.spent.get())
            .inspect(|_| self.spent.set(self.spent.get() + 1))
            .flatten()
            .filter_map(|candidate| Some((misspelling(candidate).or_else(|| abbreviation(candidate))?, candidate)))
            .min_by_key(|(distance, _)| *distance)
            .map(|(_, candidate)| candidate)
    }
}

fn abbreviates(short: &str, long: &str) -> bool {
    long.starts_with(short) && short.chars().count() >= SHORTEST_ABBREVIATION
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
    fn an_abbreviation_comes_after_any_misspelling() {
        assert_eq!(closest("position", &["po", "pos"]), Some("pos"));
        assert_eq!(closest("vel", &["velocity"]), Some("velocity"));
        assert_eq!(closest("lenght", &["len", "length"]), Some("length"));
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
