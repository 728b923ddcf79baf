//! A user's machine: a copy of the repository, its packages in a registry on the disk, and a cargo home of its own.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Once;

use nsl_tests::{Run, Scratch, cargo, target_dir, workspace_dir};

const PACKAGES: [&str; 5] = ["nsl-std", "nsl-runtime", "nsl-host", "nslc", "nsl-build"];

/// All tests share the registry and one build folder, so they take turns.
pub struct Site {
    pub scratch: Scratch,
    /// The version of this workspace's packages.
    pub version: String,
    added: Vec<PathBuf>,
    _turn: File,
}

/// A place that outlasts the test.
pub fn shared(name: &str) -> PathBuf {
    target_dir().join("packaging").join(name)
}

impl Site {
    pub fn open() -> Site {
        fs::create_dir_all(shared("")).unwrap();
        let turn = File::create(shared("lock")).unwrap();
        turn.lock().unwrap();

        // This also clears away the packages of a run that was interrupted.
        static VENDORED: Once = Once::new();
        VENDORED.call_once(|| {
            let arguments = ["vendor", "--locked", "--respect-source-config", "--versioned-dirs"];
            cargo().args(arguments).arg(shared("registry")).finish().success();
        });

        let id = cargo().args(["pkgid", "--package", "nslc"]).finish().success().stdout;
        let version = id.trim().rsplit(['#', '@']).next().unwrap().to_owned();
        let mut site = Site { scratch: Scratch::new(), version, added: Vec::new(), _turn: turn };
        let registry = serde_json::to_string(&shared("registry")).unwrap();
        site.scratch.write(
            "home/config.toml",
            format!(
                "source.crates-io.replace-with = \"disk\"\nsource.disk.directory = {registry}\n\
                 profile.dev.debug = false\nbuild.incremental = false\n"
            ),
        );
        site.copy_repository();
        site.release();
        site
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    /// The user's cargo, working in `folder`. The arguments are split at spaces.
    pub fn cargo(&self, folder: &str, arguments: &str) -> Command {
        let mut cargo = cargo();
        cargo.current_dir(self.path(folder)).args(arguments.split(' '));
        cargo.env("CARGO_HOME", self.path("home")).env("CARGO_TARGET_DIR", shared("target"));
        cargo
    }

    /// Takes the files as they are now, whether or not they are committed.
    fn copy_repository(&self) {
        let mut list = Command::new("git");
        list.args(["ls-files", "-z", "--cached", "--others", "--exclude-standard"]).current_dir(workspace_dir());
        for name in list.finish().success().stdout.split_terminator('\0') {
            let path = workspace_dir().join(name);
            if path.is_file() {
                self.scratch.write(&format!("repository/{name}"), fs::read(path).unwrap());
            }
        }
    }

    fn release(&mut self) {
        let mut package = cargo();
        package.current_dir(self.path("repository")).args(["package", "--offline", "--no-verify", "--target-dir"]);
        package.arg(self.path("built")).args(PACKAGES.map(|name| format!("--package={name}"))).finish().success();
        for name in PACKAGES {
            self.add_to_registry(&self.path(&format!("built/package/{name}-{}.crate", self.version)));
        }
        fs::remove_dir_all(self.path("built")).unwrap();
    }

    /// Gives the folder in which the package then lies.
    pub fn add_to_registry(&mut self, package: &Path) -> PathBuf {
        // Cargo takes a registry's packages to be unchanging, and compiles one again only if it has moved.
        let mut hasher = DefaultHasher::new();
        fs::read(package).unwrap().hash(&mut hasher);
        let name = format!("{}-{:016x}", package.file_stem().unwrap().display(), hasher.finish());
        let folder = shared("registry").join(name);
        fs::create_dir_all(&folder).unwrap();
        self.added.push(folder.clone());
        let mut tar = Command::new("tar");
        tar.args(["--strip-components=1", "-xzf"]).arg(package).current_dir(&folder).finish().success();
        let checksums = format!(r#"{{"files": {{}}, "package": "{:064x}"}}"#, hasher.finish());
        fs::write(folder.join(".cargo-checksum.json"), checksums).unwrap();
        folder
    }

    /// Leaves no source of this project: no repository, no package and no copy of cargo's.
    pub fn delete_sources(&mut self) {
        for folder in [self.path("repository"), self.path("home")].into_iter().chain(self.added.drain(..)) {
            fs::remove_dir_all(folder).unwrap();
        }
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        for folder in &self.added {
            let _ = fs::remove_dir_all(folder);
        }
    }
}
