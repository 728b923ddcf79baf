//! A world's place in `OUT_DIR`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::{env, fs, io};

use nslc::emit::RustModule;

use crate::{Error, cargo};

/// The main file of each world of this build script. Names are in lower case, which some disks do not tell apart.
static WORLDS: Mutex<BTreeMap<String, PathBuf>> = Mutex::new(BTreeMap::new());

pub struct Output {
    name: String,
    folder: PathBuf,
}

impl Output {
    /// Reserves `name` for the program whose main file is at `main`.
    pub fn claim(name: &str, main: &Path) -> Result<Output, Error> {
        let refuse = |problem: String| Error::new(format!("{problem}; choose another with `nsl_build::Build::name`"));
        if name.is_empty() || name.contains(|character: char| character.is_control() || r"/\=".contains(character)) {
            return Err(refuse(format!("{name:?} cannot be the name of the world `{}`", main.display())));
        }
        let mut worlds = WORLDS.lock().unwrap_or_else(PoisonError::into_inner);
        let owner = worlds.entry(name.to_lowercase()).or_insert_with(|| main.to_owned());
        if owner != main {
            let (first, second) = (owner.display(), main.display());
            return Err(refuse(format!("the worlds `{first}` and `{second}` both have the name `{name}`")));
        }
        let folder = env::var_os("OUT_DIR")
            .ok_or_else(|| Error::new("nsl-build works only in a build script, where cargo sets OUT_DIR".to_owned()))?;
        Ok(Output { name: name.to_owned(), folder: Path::new(&folder).join("nsl") })
    }

    pub fn write(&self, module: &RustModule) -> Result<(), Error> {
        let main = self.folder.join(format!("{}.rs", self.name));
        let natives = module.native_files.iter().map(|file| (self.folder.join(&file.path), &file.text));
        for (path, text) in natives.chain([(main.clone(), &module.text)]) {
            write_if_changed(&path, text)
                .map_err(|cause| Error::new(format!("cannot write `{}`: {cause}", path.display())))?;
        }
        cargo::announce(&self.name, &main);
        Ok(())
    }
}

fn write_if_changed(path: &Path, text: &str) -> io::Result<()> {
    if fs::read(path).is_ok_and(|old| old == text.as_bytes()) {
        return Ok(());
    }
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::write(path, text)
}
