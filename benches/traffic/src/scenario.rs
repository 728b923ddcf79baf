//! The worlds, and who watches them. benches/replicon has the same.

use nsl_runtime::raw::{Options, Settings, Simulation};
use nsl_runtime::{Script, StartError};

use crate::grid_points::GridPoints;
use crate::points::Points;

const PARTIAL_GRID: u32 = 32;

#[derive(Clone, Copy, Debug)]
pub enum Scenario {
    /// One client sees everything and sends no input, at about two points a cell.
    Whole { points: u32 },
    /// Players each steer a point once a second, among 2,000 others in 100 x 100 cells. A view is 5 x 5 cells.
    Clients { clients: u32, views: bool },
    /// One viewer of `side` x `side` cells crosses 32 x 32 at one cell a second. `density` is in points a cell.
    Partial { density: u32, side: u32, variant: Variant },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variant {
    AlongARow,
    Diagonal,
    /// `grid_points.nsl`, along a row.
    StdGrid,
}

impl Scenario {
    pub(crate) fn start(self) -> Result<Simulation, StartError> {
        let (program, params) = match self {
            Scenario::Whole { points } => {
                let grid = (f64::from(points) / 2.0).sqrt().ceil() as u32;
                (Points::PROGRAM, [("GRID", grid), ("POINTS", points), ("VIEW", 0), ("PLAYERS", 0)])
            }
            Scenario::Clients { clients, views } => {
                let view = if views { 5 } else { 0 };
                (Points::PROGRAM, [("GRID", 100), ("POINTS", 2000), ("VIEW", view), ("PLAYERS", clients)])
            }
            Scenario::Partial { density, side, variant } => {
                let program = if variant == Variant::StdGrid { GridPoints::PROGRAM } else { Points::PROGRAM };
                let (points, course) = (density * PARTIAL_GRID.pow(2), 45 * u32::from(variant == Variant::Diagonal));
                (program, [("GRID", PARTIAL_GRID), ("POINTS", points), ("VIEW", side), ("COURSE", course)])
            }
        };
        let (mut settings, mut options) = (Settings::default(), Options::default());
        settings.params = params.map(|(name, value)| (name.to_owned(), i64::from(value).into())).into();
        (settings.seed, options.threads) = (1, 1);
        Simulation::start(program, settings, options)
    }

    pub(crate) fn clients(self) -> u32 {
        if let Scenario::Clients { clients, .. } = self { clients } else { 1 }
    }

    pub(crate) fn has_inputs(self) -> bool {
        matches!(self, Scenario::Clients { .. })
    }
}
