//! Pipes, signals and special files.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};
use std::process::{Child, Command, Output, Stdio};
use std::thread;

use nsl_tests::Run;

use crate::{Bench, LAB, last_line};

/// A world that does not end by itself, and is killed at the latest when this is dropped.
struct Endless(Option<Child>);

impl Endless {
    /// Returns once its first line has come, which also shows that no line waits for the end of a run.
    fn start(bench: &Bench, arguments: &str) -> Endless {
        let mut command = bench.command(&LAB, arguments);
        let mut world = Endless(Some(command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()));
        assert!(BufReader::new(world.child().stdout.as_mut().unwrap()).lines().next().is_some());
        world
    }

    fn child(&mut self) -> &mut Child {
        self.0.as_mut().unwrap()
    }

    fn signal(mut self, name: &str) -> Output {
        let id = self.child().id().to_string();
        Command::new("sh").args(["-c", r#"kill -s "$0" "$1""#, name, &id]).finish().success();
        self.wait()
    }

    fn wait(mut self) -> Output {
        self.0.take().unwrap().wait_with_output().unwrap()
    }
}

impl Drop for Endless {
    fn drop(&mut self) {
        if let Some(child) = &mut self.0 {
            let _ = child.kill().and_then(|()| child.wait());
        }
    }
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let mut world = Endless::start(&Bench::new(), "run --set SCENE=chatter");
    world.child().stdout = None;
    let ended = world.wait();
    assert_eq!((ended.status.code(), ended.stderr), (Some(0), vec![]));
}

#[test]
fn an_interrupted_run_is_saved_and_recorded() {
    for (signal, code) in [("INT", 130), ("TERM", 143)] {
        let bench = Bench::new();
        let ended =
            Endless::start(&bench, "run --set SCENE=busy --save a --record a.nslr --hash --stats").signal(signal);
        let [hash, stderr] = [ended.stdout, ended.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(ended.status.code(), Some(code), "{stderr}");
        assert!(hash.starts_with("frame ") && last_line(&stderr).starts_with("{\"frames\":"), "{hash}{stderr}");
        bench.lab("run --load a --frames 0 --hash").success().stdout_is(&hash);
        assert_eq!(bench.lab("replay a.nslr --hash").success().stdout_is(&format!("begun\n{hash}")).stderr, "");
    }
}

#[test]
fn the_recording_of_a_killed_run_plays() {
    let bench = Bench::new();
    bench.lab("run --set SCENE=busy --frames 1 --record short.nslr").success();
    let world = Endless::start(&bench, "run --set SCENE=busy --record a.nslr");
    let size = |name| fs::metadata(bench.0.path().join(name)).unwrap().len();
    while size("a.nslr") <= size("short.nslr") {
        thread::yield_now();
    }
    world.signal("KILL");
    bench.lab("replay a.nslr").success().stdout_is("begun\n").stderr_has("cut short");
}

#[test]
fn lines_and_faults_stay_in_order_and_have_no_colour() {
    let bench = Bench::new();
    let both = File::create(bench.0.path().join("both")).unwrap();
    let mut command = bench.command(&LAB, "run --set SCENE=faults --set N=1");
    command.stdout(both.try_clone().unwrap()).stderr(both).finish().exits_with(3);
    let text = bench.0.read("both");
    assert!(text.starts_with("first\nfault in frame 2") && text.ends_with("\nlast\n"), "{text}");
}

#[test]
fn saving_keeps_links_and_permissions() {
    let bench = Bench::new();
    let (target, link) = (bench.0.write("saves/real", "old"), bench.0.path().join("link"));
    fs::set_permissions(&target, fs::Permissions::from_mode(0o600)).unwrap();
    symlink("saves/real", &link).unwrap();
    bench.lab("run --frames 2 --save link").success();
    assert!(link.is_symlink());
    assert_eq!(fs::metadata(target).unwrap().permissions().mode() & 0o777, 0o600);
    bench.lab("run --load saves/real --frames 0 --hash").success().stdout_has("frame 2 hash");
}

#[test]
fn saving_to_a_pipe_writes_into_it() {
    let bench = Bench::new();
    let pipe = bench.0.path().join("pipe");
    Command::new("mkfifo").arg(&pipe).finish().success();
    let reader = thread::spawn({
        let pipe = pipe.clone();
        || fs::read(pipe).unwrap()
    });
    bench.lab("run --frames 2 --save pipe").success();
    assert!(fs::metadata(pipe).unwrap().file_type().is_fifo());
    bench.lab("run --frames 2 --save a").success();
    assert!(reader.join().unwrap() == bench.bytes("a"));
}
