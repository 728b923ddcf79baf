//! swarm.luau on Luau, with native code generation.

use mlua::{Compiler, Function, Lua};
use nsl_twins::Twin;

pub struct Swarm {
    step: Function,
    report: Function,
    /// The functions work only while it lives.
    _lua: Lua,
}

impl Swarm {
    pub fn new(grid: u32, points: u32) -> mlua::Result<Swarm> {
        let lua = Lua::new();
        lua.set_compiler(Compiler::new().set_optimization_level(2));
        lua.enable_jit(true);
        // This marks the globals as safe, which Luau's fast paths need.
        lua.sandbox(true)?;
        let build: Function = lua.load(include_str!("swarm.luau")).eval()?;
        let (step, report) = build.call((grid, points))?;
        Ok(Swarm { step, report, _lua: lua })
    }
}

impl Twin for Swarm {
    fn step(&mut self) {
        self.step.call(()).expect("the script raises no error")
    }

    fn report(&self) -> String {
        self.report.call(()).expect("the script raises no error")
    }
}
