//! How the time of `nslc check` grows when the source grows tenfold, for sources of several shapes.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use crate::{Result, interleaved, scratch};

/// A program with a part that is repeated, given each number and the one after it.
struct Shape {
    name: &'static str,
    before: &'static str,
    part: fn(usize, usize) -> String,
    /// Given the number of parts.
    after: fn(usize) -> String,
    is_valid: bool,
}

const SHAPES: [Shape; 6] = [
    Shape {
        name: "many classes",
        before: "",
        part: |n, next| {
            format!(
                "message M{n} {{ int x; }}\nclass C{n} {{\n    public var int x;\n    void execute() {{\n        \
                 var other = new C{next}();\n        loop {{ wait M{n} as m; x += m.x + other.x; }}\n    }}\n}}\n"
            )
        },
        after: |count| format!("class C{count} {{ public var int x; }}\nnew C0();\n"),
        is_valid: true,
    },
    Shape {
        name: "a chain of calls that suspends",
        before: "class World { void execute() { print(f0(1)); } }\nnew World();\n",
        part: |n, next| format!("int f{n}(int x) {{ return f{next}(x + {n}) * 2; }}\n"),
        after: |count| format!("int f{count}(int x) {{ yield; return x; }}\n"),
        is_valid: true,
    },
    Shape {
        name: "one function with many locals",
        before: "class World { void execute() {\nvar int v0 = 1;\n",
        part: |n, next| format!("var int v{next} = v{n} + 1;\nif v{next} > 3 {{ yield; }}\n"),
        after: |count| format!("print(v{count});\n}} }}\nnew World();\n"),
        is_valid: true,
    },
    Shape {
        name: "one long line",
        before: "const vec2[] PATH = [",
        part: |n, next| format!("vec2({n}, {next}.5), "),
        after: |_| "]; class World { void execute() { print(len(PATH)); } } new World();".into(),
        is_valid: true,
    },
    Shape {
        name: "an unknown name in every function",
        before: "",
        part: |n, next| format!("int f{n}(int x) {{ return g{next}(x) + y; }}\n"),
        after: |_| String::new(),
        is_valid: false,
    },
    Shape {
        name: "a syntax error in every function",
        before: "",
        part: |n, _| format!("int f{n}(int x) {{\n    var int y = x +;\n    return y\n}}\n"),
        after: |_| String::new(),
        is_valid: false,
    },
];

const PARTS: [usize; 2] = [2_000, 20_000];

pub fn run(nslc: &Path, rounds: u32) -> Result<()> {
    println!("| source | {} parts, ms | {} parts, ms | ratio |", PARTS[0], PARTS[1]);
    println!("| --- | --- | --- | --- |");
    for shape in SHAPES {
        let mut files = Vec::new();
        for count in PARTS {
            let parts: String = (0..count).map(|n| (shape.part)(n, n + 1)).collect();
            let file = scratch()?.join(format!("check{count}.nsl"));
            std::fs::write(&file, [shape.before, &parts, &(shape.after)(count)].concat())?;
            files.push(file);
        }
        let times_ms = interleaved(&mut files, rounds, |file| {
            let start = Instant::now();
            let status = Command::new(nslc).arg("check").arg(file).output()?.status;
            if status.code() != Some(i32::from(!shape.is_valid)) {
                return Err(format!("checking `{}` ended with {status}", shape.name).into());
            }
            Ok(start.elapsed().as_secs_f64() * 1e3)
        })?;
        println!("| {} | {:.0} | {:.0} | {:.1} |", shape.name, times_ms[0], times_ms[1], times_ms[1] / times_ms[0]);
    }
    println!();
    Ok(())
}
