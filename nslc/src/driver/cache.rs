//! The folder that all builds share.
//!
//! ```text
//! worlds/KEY/       one finished executable
//! toolchains/KEY/   the runtime, as one rustc compiled it, and the world that was built last
//! std/KEY/          the standard modules, for an editor to show
//! build.lock        held alone by the one nslc that builds or evicts
//! lookup.lock       shared while finding a world, and held alone while evicting
//! ```

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{env, fmt, fs, io};

use etcetera::BaseStrategy;
use xxhash_rust::xxh3::Xxh3;

use super::error::{Error, Result};

/// A file in each entry, whose time says when the entry was last used.
const STAMP: &str = "used";

/// An entry used this recently may be about to run, and is never evicted.
const GRACE: Duration = Duration::from_secs(5 * 60);

#[derive(Clone, Copy)]
pub enum Shelf {
    Worlds,
    Toolchains,
}

impl Shelf {
    fn name(self) -> &'static str {
        match self {
            Shelf::Worlds => "worlds",
            Shelf::Toolchains => "toolchains",
        }
    }

    /// A world takes a few megabytes, and a toolchain's folder some hundred.
    fn capacity(self) -> usize {
        match self {
            Shelf::Worlds => 200,
            Shelf::Toolchains => 3,
        }
    }
}

/// The hash of everything that an entry was made from.
#[derive(Clone, Copy)]
pub struct Key(u128);

impl Key {
    pub fn of<'a>(parts: impl IntoIterator<Item = &'a str>) -> Key {
        let mut hasher = Xxh3::new();
        for part in parts {
            hasher.update(&(part.len() as u64).to_le_bytes());
            hasher.update(part.as_bytes());
        }
        Key(hasher.digest128())
    }

    fn is_spelled(text: &str) -> bool {
        text.len() == 32 && text.bytes().all(|byte| byte.is_ascii_hexdigit())
    }
}

impl fmt::Display for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:032x}", self.0)
    }
}

pub struct Cache {
    root: PathBuf,
}

/// The right to change the cache. The system takes it back when the process ends, however it ends.
pub struct BuildLock {
    _file: fs::File,
}

impl Cache {
    pub fn open() -> Result<Cache> {
        let cache = Cache { root: Cache::location()? };
        fs::create_dir_all(&cache.root).map_err(cache.unusable())?;
        Ok(cache)
    }

    /// Where the cache is, or would be.
    pub fn location() -> Result<PathBuf> {
        let root = match env::var_os("NSL_CACHE_DIR").filter(|folder| !folder.is_empty()) {
            Some(folder) => PathBuf::from(folder),
            None => etcetera::base_strategy::choose_native_strategy()
                .map_err(|_| Error::Unusable("there is no home folder for the cache; set NSL_CACHE_DIR".to_owned()))?
                .cache_dir()
                .join("nslc"),
        };
        Ok(std::path::absolute(&root).unwrap_or(root))
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// For `map_err` on whatever is done to files in the cache.
    pub fn unusable(&self) -> impl Fn(io::Error) -> Error {
        |cause| {
            Error::Unusable(format!(
                "cannot use the cache folder `{}`: {cause}\nSet NSL_CACHE_DIR to a folder that you can write to.",
                self.root.display()
            ))
        }
    }

    /// The folder of an entry, made if need be, and safe from eviction for a while.
    pub fn entry(&self, shelf: Shelf, key: Key) -> Result<PathBuf> {
        let folder = self.root.join(shelf.name()).join(key.to_string());
        let mark = || {
            let lookup = self.lock_file("lookup.lock")?;
            lookup.lock_shared()?;
            fs::create_dir_all(&folder)?;
            fs::File::create(folder.join(STAMP))?.set_modified(SystemTime::now())
        };
        mark().map_err(self.unusable())?;
        Ok(folder)
    }

    /// Waits until no other nslc is building.
    pub fn lock(&self) -> Result<BuildLock> {
        let file = self.lock_file("build.lock").map_err(self.unusable())?;
        file.lock().map_err(self.unusable())?;
        Ok(BuildLock { _file: file })
    }

    /// Removes what has gone unused longest from a shelf that is over its capacity.
    pub fn evict(&self, shelf: Shelf, _lock: &BuildLock) -> io::Result<()> {
        let lookup = self.lock_file("lookup.lock")?;
        lookup.lock()?;
        let mut entries = Vec::new();
        for entry in fs::read_dir(self.root.join(shelf.name()))? {
            let path = entry?.path();
            // The user may have pointed the cache at a folder that holds other things.
            if path.file_stem().and_then(|stem| stem.to_str()).is_some_and(Key::is_spelled) {
                let used = fs::metadata(path.join(STAMP)).and_then(|stamp| stamp.modified());
                entries.push((Reverse(used.unwrap_or(SystemTime::UNIX_EPOCH)), path));
            }
        }
        entries.sort();
        for (Reverse(used), path) in entries.iter().skip(shelf.capacity()) {
            if used.elapsed().is_ok_and(|age| age > GRACE) {
                discard(path)?;
            }
        }
        Ok(())
    }

    fn lock_file(&self, name: &str) -> io::Result<fs::File> {
        fs::File::options().read(true).append(true).create(true).open(self.root.join(name))
    }
}

/// Removes a folder, if it is there, so that an interruption leaves no half of it under its name.
pub fn discard(folder: &Path) -> io::Result<()> {
    let unless_absent = |result: io::Result<()>| match result {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(()),
        result => result,
    };
    let aside = folder.with_extension("old");
    unless_absent(fs::remove_dir_all(&aside))?;
    unless_absent(fs::rename(folder, &aside).and_then(|()| fs::remove_dir_all(&aside)))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Which entries outlast an eviction, given the minutes since each was used.
    fn survivors(cache: &Cache, minutes_unused: &[u64]) -> Vec<bool> {
        let make = |(number, minutes): (usize, &u64)| {
            let folder = cache.entry(Shelf::Toolchains, Key(number as u128)).unwrap();
            let used = SystemTime::now() - Duration::from_secs(minutes * 60);
            fs::File::create(folder.join(STAMP)).unwrap().set_modified(used).unwrap();
            folder
        };
        let folders: Vec<PathBuf> = minutes_unused.iter().enumerate().map(make).collect();
        cache.evict(Shelf::Toolchains, &cache.lock().unwrap()).unwrap();
        folders.iter().map(|folder| folder.exists()).collect()
    }

    #[test]
    fn eviction_takes_the_entries_unused_longest_and_nothing_foreign() {
        let root = tempfile::tempdir().unwrap();
        let foreign = root.path().join("toolchains/mine");
        fs::create_dir_all(&foreign).unwrap();
        let cache = Cache { root: root.path().to_owned() };
        assert_eq!(survivors(&cache, &[90, 10, 70, 20, 30]), [false, true, false, true, true]);
        assert!(foreign.exists());
    }

    #[test]
    fn an_entry_in_use_is_kept_over_capacity() {
        let root = tempfile::tempdir().unwrap();
        let cache = Cache { root: root.path().to_owned() };
        assert_eq!(survivors(&cache, &[0, 0, 0, 0, 60]), [true, true, true, true, false]);
    }

    #[test]
    fn a_key_tells_where_its_parts_end() {
        assert_ne!(Key::of(["ab", "c"]).0, Key::of(["a", "bc"]).0);
    }
}
