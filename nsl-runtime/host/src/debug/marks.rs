//! In which frames there were inputs, events, printed lines and faults.

use std::ops::RangeInclusive;

use nsl_runtime::raw::Input;
use nsl_runtime::{Output, OutputKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Input,
    Event,
    Line,
    Fault,
}

impl Kind {
    pub const ALL: [Kind; 4] = [Kind::Input, Kind::Event, Kind::Line, Kind::Fault];

    pub fn of(output: &Output) -> Kind {
        match output.kind {
            OutputKind::Line(_) => Kind::Line,
            OutputKind::Event(_) => Kind::Event,
            OutputKind::Fault(_) => Kind::Fault,
            _ => unreachable!("the runtime is of this release"),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Kind::Input => "input",
            Kind::Event => "event",
            Kind::Line => "line",
            Kind::Fault => "fault",
        }
    }
}

/// The receipts between a cluster's regions would hide every other input.
pub fn is_marked(input: &Input) -> bool {
    !matches!(input, Input::Receipt { .. })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Toward {
    Past,
    Future,
}

/// By kind, each frame that has any, and how many there have been up to its end.
#[derive(Default)]
pub struct Marks([Vec<(u64, u64)>; 4]);

impl Marks {
    pub fn add(&mut self, frame: u64, inputs: usize, outputs: &[Output]) {
        let mut counts = [inputs as u64, 0, 0, 0];
        outputs.iter().for_each(|output| counts[Kind::of(output) as usize] += 1);
        for (marks, count) in self.0.iter_mut().zip(counts).filter(|&(_, count)| count > 0) {
            marks.push((frame, count + marks.last().map_or(0, |&(_, total)| total)));
        }
    }

    pub fn count(&self, kind: Kind, frames: RangeInclusive<u64>) -> u64 {
        let marks = &self.0[kind as usize];
        let before = |end| marks[..marks.partition_point(|&(frame, _)| frame < end)].last().map_or(0, |mark| mark.1);
        before(frames.end().saturating_add(1)).saturating_sub(before(*frames.start()))
    }

    /// The nearest frame with one of these kinds, not counting `frame` itself.
    pub fn nearest(&self, kinds: &[Kind], frame: u64, toward: Toward) -> Option<u64> {
        let lists = kinds.iter().map(|&kind| &self.0[kind as usize]);
        let found = match toward {
            Toward::Past => lists.filter_map(|marks| marks[..marks.partition_point(|it| it.0 < frame)].last()).max(),
            Toward::Future => lists.filter_map(|marks| marks.get(marks.partition_point(|it| it.0 <= frame))).min(),
        };
        found.map(|&(frame, _)| frame)
    }
}

#[test]
fn marks_are_counted_and_found_from_either_side() {
    let mut marks = Marks::default();
    [(0, 1), (4, 0), (5, 2), (9, 4)].into_iter().for_each(|(frame, inputs)| marks.add(frame, inputs, &[]));
    assert_eq!([0..=0, 1..=4, 5..=9, 0..=u64::MAX].map(|frames| marks.count(Kind::Input, frames)), [1, 0, 6, 7]);
    assert_eq!([0, 5, 6].map(|frame| marks.nearest(&Kind::ALL, frame, Toward::Past)), [None, Some(0), Some(5)]);
    assert_eq!([0, 5, 9].map(|frame| marks.nearest(&Kind::ALL, frame, Toward::Future)), [Some(5), Some(9), None]);
    assert_eq!(marks.nearest(&[Kind::Fault], 0, Toward::Future), None);
}
