//! Every block of NSL in the manual compiles, and does what the page says.

use std::fs;

use nsl_tests::{Run, Scratch, workspace_dir};

const TUTORIAL: &str = "docs/tutorial.md";

struct Block {
    language: String,
    text: String,
}

fn pages() -> Vec<String> {
    let entries = fs::read_dir(workspace_dir().join("docs")).unwrap();
    let names = entries.map(|entry| format!("docs/{}", entry.unwrap().file_name().display()));
    names.filter(|name| name.ends_with(".md")).chain(["README.md".to_owned()]).collect()
}

fn blocks(page: &str) -> Vec<Block> {
    let text = fs::read_to_string(workspace_dir().join(page)).unwrap();
    let block = |fenced: &str| {
        let (language, text) = fenced.split_once('\n').unwrap();
        Block { language: language.to_owned(), text: text.to_owned() }
    };
    text.split("```").skip(1).step_by(2).map(block).collect()
}

#[test]
fn no_block_of_code_hides_without_a_language() {
    for page in pages() {
        let hidden =
            blocks(&page).into_iter().find(|block| block.language.is_empty() && block.text.contains([';', '{']));
        assert_eq!(hidden.map(|block| block.text), None, "in {page}");
    }
}

/// A block of Rust after one with `native` is its file, and a block of text after a program is what that prints.
#[test]
fn each_program_compiles_and_prints_what_follows_it() {
    let (scratch, mut compiled, mut ran) = (Scratch::new(), 0, 0);
    for page in pages().iter().filter(|&page| page != TUTORIAL) {
        let blocks = blocks(page);
        for (place, program) in blocks.iter().enumerate().filter(|(_, block)| block.language == "nsl") {
            let next = |language: &str| blocks.get(place + 1).filter(|next| next.language == language);
            if let Some((_, rest)) = program.text.split_once("native \"") {
                let rust = blocks[place..].iter().find(|block| block.language == "rust").unwrap();
                scratch.write(rest.split('"').next().unwrap(), &rust.text);
            }
            scratch.write("example.nsl", &program.text);
            scratch.nslc().args(["check", "example.nsl"]).finish().success();
            compiled += 1;
            if let Some(output) = next("text").filter(|_| page == "docs/language.md") {
                scratch.nslc().args(["run", "example.nsl"]).finish().success().stdout_is(&output.text);
                ran += 1;
            }
        }
    }
    assert!(compiled >= 20 && ran >= 3, "{compiled} compiled, and {ran} ran");
}

/// Does as the tutorial tells its reader. A declaration starts at the margin, and is known by its first line.
fn merge(declarations: &mut Vec<String>, block: &str) {
    let mut added = Vec::<String>::new();
    for line in block.split_inclusive('\n') {
        match added.last_mut() {
            Some(last) if line.starts_with([' ', '}', '\n']) => last.push_str(line),
            _ => added.push(line.to_owned()),
        }
    }
    declarations.retain(|old| added.iter().all(|new| new.lines().next() != old.lines().next()));
    declarations.append(&mut added);
}

#[test]
fn the_tutorial_can_be_followed() {
    let (scratch, mut declarations, mut printed) = (Scratch::new(), Vec::new(), String::new());
    for Block { language, text } in blocks(TUTORIAL) {
        match language.as_str() {
            "nsl" => {
                merge(&mut declarations, &text);
                scratch.write("world.nsl", declarations.concat());
                scratch.nslc().args(["check", "world.nsl", "--format", "json"]).finish().success().stdout_is("");
            }
            "jsonl" => drop(scratch.write("match.jsonl", text)),
            _ => {
                for command in text.lines().filter_map(|line| line.strip_prefix("nslc ")) {
                    // The others wait for a person, so they are only shown to be commands with those options.
                    let ends = command.starts_with("test ") || command.starts_with("run ");
                    let arguments = command.split(' ').chain((!ends).then_some("--help"));
                    let finished = scratch.nslc().args(arguments).finish().success();
                    printed += &(finished.stdout + &finished.stderr);
                }
            }
        }
    }
    assert!(printed.contains("1 passed, 0 failed") && printed.contains("  Ball.score "), "{printed}");
}
