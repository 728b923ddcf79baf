//! The table of `--profile`.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::LazyLock;
use std::time::Instant;

use nsl_runtime::Program;
use nsl_runtime::raw::profile::{self, Cost};

use crate::console::Console;

static EPOCH: LazyLock<Instant> = LazyLock::new(Instant::now);

pub fn start() {
    profile::start(|| EPOCH.elapsed().as_nanos() as u64);
}

/// The objects of one class, and each function that they ran.
#[derive(Default)]
struct Group {
    whole: Cost,
    functions: Vec<(&'static str, Cost)>,
}

pub fn report(program: &Program, console: &Console) {
    let mut groups = BTreeMap::<u16, Group>::new();
    for ((class, function), cost) in profile::costs() {
        let group = groups.entry(class).or_default();
        match function {
            Some((name, _)) => group.functions.push((name, cost)),
            None => group.whole = cost,
        }
    }
    let has_functions = groups.values().any(|group| !group.functions.is_empty());
    let name = |class: u16| program.schema().classes.get(usize::from(class)).map_or("(frame 0)", |class| class.name);
    console.report(&table(groups.into_iter().map(|(class, group)| (name(class), group)).collect()));
    if !has_functions {
        console.note("`nslc run FILE --profile` compiles a world that also measures each method");
    }
}

fn table(mut groups: Vec<(&str, Group)>) -> String {
    let mut total = Cost::default();
    for (_, Group { whole, functions }) in &mut groups {
        functions.sort_by_key(|(_, cost)| Reverse(cost.nanoseconds));
        // The time of whole runs includes that of measuring their functions.
        if !functions.is_empty() {
            *whole = Cost { runs: whole.runs, ..Cost::default() };
            functions.iter().for_each(|&(_, cost)| *whole += Cost { runs: 0, ..cost });
        }
        total += *whole;
    }
    groups.sort_by_key(|(_, group)| Reverse(group.whole.nanoseconds));

    let row = |name: String, Cost { runs, nanoseconds, steps, messages }: Cost| {
        let share = 100.0 * nanoseconds as f64 / total.nanoseconds.max(1) as f64;
        let [runs, steps, messages] = [runs, steps, messages].map(|count| count.to_string());
        [name, format!("{:.2}", nanoseconds as f64 / 1e6), format!("{share:.1}%"), runs, steps, messages]
    };
    let mut rows = vec![["class and method", "ms", "share", "runs", "steps", "messages"].map(String::from)];
    for (class, group) in groups {
        rows.push(row(class.to_owned(), group.whole));
        rows.extend(group.functions.into_iter().map(|(name, cost)| row(format!("  {name}"), cost)));
    }
    rows.push(row("(all)".to_owned(), total));

    let widths: [usize; 6] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
    let line = |[name, figures @ ..]: [String; 6]| {
        let figures = figures.iter().zip(&widths[1..]).map(|(figure, &width)| format!("  {figure:>width$}"));
        format!("{name:<width$}{}\n", figures.collect::<String>(), width = widths[0])
    };
    rows.into_iter().map(line).collect()
}

#[test]
fn the_slowest_come_first_and_a_class_is_the_sum_of_its_functions() {
    let cost = |runs, milliseconds: u64| Cost { runs, nanoseconds: milliseconds * 1_000_000, steps: 5, messages: 1 };
    let ship = Group { whole: cost(2, 99), functions: vec![("Ship.execute", cost(2, 1)), ("aim", cost(40, 5))] };
    let rock = Group { whole: cost(7, 2), functions: Vec::new() };
    let wanted = "\
class and method    ms   share  runs  steps  messages
Ship              6.00   75.0%     2     10         2
  aim             5.00   62.5%    40      5         1
  Ship.execute    1.00   12.5%     2      5         1
Rock              2.00   25.0%     7      5         1
(all)             8.00  100.0%     9     15         3
";
    assert_eq!(table(vec![("Rock", rock), ("Ship", ship)]), wanted);
}
