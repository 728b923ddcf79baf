//! The programs and commands in docs/multiplayer.md, and the scripted players of the samples.

use std::fs;

use nsl_tests::{Run, Scratch, nslc, workspace_dir};

fn blocks(language: &str) -> Vec<String> {
    let guide = fs::read_to_string(workspace_dir().join("docs/multiplayer.md")).expect("the guide exists");
    let fenced = guide.split("```").skip(1).step_by(2);
    fenced.filter_map(|block| Some(block.strip_prefix(language)?.strip_prefix('\n')?.to_owned())).collect()
}

#[test]
fn the_programs_compile_and_the_commands_without_a_network_work() {
    let (scratch, programs) = (Scratch::new(), blocks("nsl"));
    assert_eq!(programs.len(), 2);
    for program in programs {
        scratch.write("pearls.nsl", program);
        scratch.nslc().args(["check", "pearls.nsl", "--format", "json"]).finish().success().stdout_is("");
    }
    scratch.write("pearls.jsonl", &blocks("jsonl")[0]);
    let run = |command: &str| scratch.nslc().args(command.split_whitespace().skip(1)).finish().success().stdout;
    let printed: String = blocks("sh")[0].lines().map(run).collect();
    assert!(printed.contains("1 passed, 0 failed\nEcho(") && printed.ends_with(") to ann\n"), "{printed}");
}

#[test]
fn the_arena_verifies_with_its_scripted_players() {
    let arguments = "verify samples/arena.nsl --inputs samples/arena.jsonl --frames 300 --events";
    let finished = nslc().current_dir(workspace_dir()).args(arguments.split(' ')).finish().success();
    finished.stdout_has("bob joins").stdout_has(") to bob").stdout_has("Downed(").stdout_has("ann leaves with");
}

#[test]
fn the_card_game_verifies_with_its_scripted_players() {
    let arguments = "verify samples/eights/eights.nsl --inputs samples/eights/players.jsonl --frames 1800";
    let finished = nslc().current_dir(workspace_dir()).args(arguments.split(' ')).finish().success();
    finished.stdout_has("Table 1: ").stdout_has(" wins");
}
