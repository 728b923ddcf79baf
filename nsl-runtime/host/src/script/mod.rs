//! Scripted players: a file of JSON lines that says who joins, sends an input or leaves in which frame.

mod json;
mod line;
#[cfg(test)]
mod tests;
mod text;
mod values;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::{fmt, fs};

use nsl_runtime::raw::{Draft, Input, Simulation};
use nsl_runtime::{Client, Parcel, Program, Ref};

use crate::console::Console;
use crate::failure::Failure;

/// What some players do, in order of frame.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Script {
    lines: Vec<Line>,
}

/// One thing that a player does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    /// Its place in the file, from 1.
    pub number: usize,
    /// The frame in which the message is in the mailbox, from 1.
    pub frame: u64,
    /// The player.
    pub who: Client,
    /// What it does.
    pub action: Action,
}

/// The kinds of [`Line`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    /// `"join": true`.
    Join,
    /// `"input": …`.
    Submit(Draft),
    /// `"leave": true`.
    Leave,
}

/// What is wrong with a line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mistake {
    /// From 1.
    pub line: usize,
    /// In words.
    pub cause: String,
}

impl fmt::Display for Mistake {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "line {}: {}", self.line, self.cause)
    }
}

impl std::error::Error for Mistake {}

impl Script {
    /// Reads the bytes of a file, for a world in which the players `present` have joined already.
    pub fn parse(program: &Program, bytes: &[u8], present: &[Client]) -> Result<Script, Mistake> {
        let text = text::decode(bytes)?;
        let read = |(number, text)| {
            line::read(program.schema(), number, text).map_err(|cause| Mistake { line: number, cause })
        };
        let lines = text::lines(&text).map(read).collect::<Result<_, _>>()?;
        Ok(Script { lines: in_order(lines, present)? })
    }

    /// [`Script::parse`] for a file, with warnings for lines that can have no effect.
    pub(crate) fn read(
        path: &Path,
        program: &Program,
        present: &[Client],
        console: &Console,
    ) -> Result<Script, Failure> {
        let bytes = fs::read(path).map_err(Failure::cannot("read", path))?;
        let script = Script::parse(program, &bytes, present);
        let script = script.map_err(|mistake| Failure::unusable(format!("{}, {mistake}", path.display())))?;
        if script.lines.is_empty() {
            console.warning(&format!("{} has no lines, so no player joins", path.display()));
        }
        script.after_leaving().iter().for_each(|mistake| console.warning(&format!("{}, {mistake}", path.display())));
        Ok(script)
    }

    /// Every line, in the order in which they take effect.
    pub fn lines(&self) -> &[Line] {
        &self.lines
    }

    /// The lines for later frames than this.
    pub fn after(&self, frame: u64) -> &[Line] {
        &self.lines[self.lines.partition_point(|line| line.frame <= frame)..]
    }

    /// The inputs for a world's next frame.
    pub fn next_inputs(&self, world: &Simulation) -> Vec<Input> {
        let due = self.after(world.frame()).iter().take_while(|line| line.frame == world.frame() + 1);
        due.map(|line| line.input(world)).collect()
    }

    /// Each player and its own lines, in order of name.
    pub fn by_player(&self) -> BTreeMap<Client, Script> {
        let mut players = BTreeMap::<_, Script>::new();
        self.lines.iter().for_each(|line| players.entry(line.who.clone()).or_default().lines.push(line.clone()));
        players
    }

    /// The first line that follows a player's leaving without being a join, for each time that it leaves.
    fn after_leaving(&self) -> Vec<Mistake> {
        let (mut left, mut mistakes) = (BTreeMap::new(), Vec::new());
        for line in &self.lines {
            if let Some(frame) = left.remove(&line.who).filter(|_| line.action != Action::Join) {
                let cause = format!("`{}` left in frame {frame}, so this does nothing", line.name());
                mistakes.push(Mistake { line: line.number, cause });
            } else if line.action == Action::Leave {
                left.insert(&line.who, line.frame);
            }
        }
        mistakes
    }
}

impl Line {
    /// The player's name.
    pub fn name(&self) -> &str {
        self.who.name().unwrap_or_default()
    }

    /// The record that it submits, if it does. The world must run the program that the line was read for.
    pub fn parcel(&self, world: &Simulation) -> Option<Parcel> {
        let Action::Submit(draft) = &self.action else { return None };
        Some(draft.finish(world).expect("a line is checked against the schema"))
    }

    /// The line as an input of a world.
    pub fn input(&self, world: &Simulation) -> Input {
        let who = self.who.clone();
        match self.parcel(world) {
            Some(input) => Input::Submit { who, to: Ref::NULL, input },
            None if self.action == Action::Join => Input::Join(who),
            None => Input::Leave(who),
        }
    }
}

/// Sorts by frame. The lines of one frame keep their order, except that none comes before its player's first join.
///
/// A second join is no mistake, since the player may have been kicked.
fn in_order(mut lines: Vec<Line>, present: &[Client]) -> Result<Vec<Line>, Mistake> {
    let present = BTreeSet::from_iter(present);
    let mut first_joins = BTreeMap::new();
    for line in lines.iter().filter(|line| line.action == Action::Join && !present.contains(&line.who)) {
        let first = first_joins.entry(line.who.clone()).or_insert((line.frame, line.number));
        *first = (line.frame, line.number).min(*first);
    }
    for line in lines.iter().filter(|line| !present.contains(&line.who)) {
        let (name, frame) = (line.name(), line.frame);
        let cause = match first_joins.get(&line.who) {
            Some(&(joined, _)) if joined <= frame => continue,
            Some((joined, number)) => {
                format!("this is for frame {frame}, but `{name}` does not join until frame {joined} (line {number})")
            }
            None => {
                let names = Vec::from_iter(first_joins.keys().chain(present).filter_map(Client::name));
                format!("`{name}` never joins{}", json::suggestion(name, &names))
            }
        };
        return Err(Mistake { line: line.number, cause });
    }
    lines.sort_by_cached_key(|line| {
        let own = (line.frame, line.number);
        (first_joins.get(&line.who).map_or(own, |&join| own.max(join)), line.action != Action::Join)
    });
    Ok(lines)
}
