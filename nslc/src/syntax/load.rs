//! Reads a program: its main file, and each file that an import or a `native` block leads to.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};
use std::{fmt, io};

use super::ast::{File, ItemKind, Name, Text};
use super::codes::{UNKNOWN_MODULE, UNREADABLE_FILE};
use super::decode::{Undecodable, decode};
use super::parse::{parse, too_large};
use super::{Loaded, ParsedFile, emit_calls};
use crate::limits::FILE_BYTES;
use crate::program::Origin;
use crate::source::{Loader, SourceFile, without_dots};

/// The main file cannot be read, so there is no program to report on.
#[derive(Debug)]
pub struct UnreadableMain {
    pub path: PathBuf,
    pub cause: io::Error,
}

impl fmt::Display for UnreadableMain {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "cannot read {}: {}", self.path.display(), describe(&self.cause))
    }
}

impl std::error::Error for UnreadableMain {}

/// Reads and parses the program whose main file is at `main`.
pub fn load(main: &Path, loader: &dyn Loader) -> Result<Loaded, UnreadableMain> {
    load_with_modules(main, loader, nsl_std::MODULES)
}

pub(super) fn load_with_modules(
    main: &Path,
    loader: &dyn Loader,
    modules: &[(&str, &str)],
) -> Result<Loaded, UnreadableMain> {
    let unreadable = |cause| UnreadableMain { path: main.to_owned(), cause };
    let identity = loader.identify(main).map_err(unreadable)?;
    let bytes = loader.read(&identity).map_err(unreadable)?;
    let mut reader = Reader {
        loader,
        modules,
        loaded: Loaded::default(),
        places: Vec::new(),
        seen_files: BTreeSet::from([identity.clone()]),
        seen_modules: BTreeSet::new(),
        seen_natives: BTreeMap::new(),
        natives: Vec::new(),
    };
    let portable = main.file_name().map(PathBuf::from).unwrap_or_default();
    reader.add(Place { identity, shown: main.to_owned(), portable }, Origin::Program, &bytes);

    // The list of files is its own queue, so a long chain of imports needs no stack.
    let mut next = 0;
    while let Some(file) = reader.loaded.files.get_mut(next) {
        let mut tree = std::mem::take(&mut file.tree);
        reader.follow(&mut tree, &reader.places[next].clone());
        reader.loaded.files[next].tree = tree;
        next += 1;
    }
    reader.loaded.natives = reader.natives.into_iter().map(|file| reader.loaded.sources.add(file)).collect();
    let mut natives: Vec<_> = reader.seen_natives.into_iter().collect();
    natives.sort_by_key(|(_, index)| *index);
    let identities = reader.places.into_iter().map(|place| place.identity);
    reader.loaded.identities = identities.chain(natives.into_iter().map(|(identity, _)| identity)).collect();
    emit_calls::settle(&mut reader.loaded.files);
    crate::diagnostics::sort(&mut reader.loaded.diagnostics);
    Ok(reader.loaded)
}

/// The three paths of a file.
#[derive(Clone)]
struct Place {
    identity: PathBuf,
    shown: PathBuf,
    portable: PathBuf,
}

struct Reader<'a> {
    loader: &'a dyn Loader,
    modules: &'a [(&'a str, &'a str)],
    loaded: Loaded,
    /// One for each of `loaded.files`.
    places: Vec<Place>,
    seen_files: BTreeSet<PathBuf>,
    seen_modules: BTreeSet<String>,
    seen_natives: BTreeMap<PathBuf, usize>,
    natives: Vec<SourceFile>,
}

impl Reader<'_> {
    fn add(&mut self, place: Place, origin: Origin, bytes: &[u8]) {
        let decoded = (bytes.len() <= FILE_BYTES).then(|| decode(bytes));
        let text = match &decoded {
            Some(Ok(text)) => text,
            Some(Err(Undecodable { excerpt, .. })) => excerpt.as_str(),
            None => "",
        };
        let file = SourceFile::new(place.shown.to_string_lossy(), with_slashes(&place.portable), text);
        let id = self.loaded.sources.add(file);
        let (tree, diagnostics) = match decoded {
            Some(Ok(_)) => parse(id, self.loaded.sources.file(id)),
            Some(Err(undecodable)) => (File::default(), vec![undecodable.diagnostic(id)]),
            None => (File::default(), vec![too_large(id)]),
        };
        self.loaded.diagnostics.extend(diagnostics);
        self.loaded.files.push(ParsedFile { id, origin, tree });
        self.places.push(place);
    }

    fn follow(&mut self, tree: &mut File, from: &Place) {
        for item in &mut tree.items {
            match &mut item.kind {
                ItemKind::ImportFile(path) => tree.complete &= self.import_file(path, from).is_some(),
                ItemKind::ImportStandard(name) => tree.complete &= self.import_module(name),
                ItemKind::Native(native) => native.file = self.native_file(&native.path, from),
                _ => {}
            }
        }
    }

    fn import_file(&mut self, path: &Text, from: &Place) -> Option<()> {
        let place = self.locate(path, from)?;
        if !self.seen_files.contains(&place.identity) {
            let bytes =
                self.loader.read(&place.identity).map_err(|cause| self.unreadable(path, &describe(&cause))).ok()?;
            self.seen_files.insert(place.identity.clone());
            self.add(place, Origin::Program, &bytes);
        }
        Some(())
    }

    fn import_module(&mut self, name: &Name) -> bool {
        let Some((_, text)) = self.modules.iter().find(|(known, _)| *known == name.text) else {
            let known: Vec<_> = self.modules.iter().map(|(known, _)| format!("`std.{known}`")).collect();
            let hint = (!known.is_empty()).then(|| format!("the standard modules are {}", known.join(", ")));
            let diagnostic = UNKNOWN_MODULE.at(name.span, format!("there is no standard module `{}`", name.text));
            self.loaded.diagnostics.push(diagnostic.maybe_hint(hint));
            return false;
        };
        if self.seen_modules.insert(name.text.clone()) {
            let path = PathBuf::from(format!("<std>/{}.nsl", name.text));
            self.add(
                Place { identity: path.clone(), shown: path.clone(), portable: path },
                Origin::Standard,
                text.as_bytes(),
            );
        }
        true
    }

    fn native_file(&mut self, path: &Text, from: &Place) -> Option<usize> {
        let place = self.locate(path, from)?;
        if let Some(&index) = self.seen_natives.get(&place.identity) {
            return Some(index);
        }
        let text = self.read_native(&place.identity).map_err(|cause| self.unreadable(path, &cause)).ok()?;
        let index = self.natives.len();
        self.natives.push(SourceFile::new(place.shown.to_string_lossy(), with_slashes(&place.portable), &text));
        self.seen_natives.insert(place.identity, index);
        Some(index)
    }

    fn read_native(&self, identity: &Path) -> Result<String, String> {
        let bytes = self.loader.read(identity).map_err(|cause| describe(&cause))?;
        if bytes.len() > FILE_BYTES {
            return Err(format!("it is larger than the limit of {} MiB", FILE_BYTES >> 20));
        }
        let text = decode(&bytes).map_err(|undecodable| format!("it is {}", undecodable.problem))?;
        Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"))
    }

    fn locate(&mut self, path: &Text, from: &Place) -> Option<Place> {
        let written = Path::new(&path.value);
        let beside = |file: &Path| file.parent().unwrap_or(file).join(written);
        let identity = self
            .loader
            .identify(&beside(&from.identity))
            .map_err(|cause| self.unreadable(path, &describe(&cause)))
            .ok()?;
        // An absolute path belongs to one machine, so only the file's own name is kept of it.
        let portable = if written.has_root() {
            written.file_name().unwrap_or_default().into()
        } else {
            without_dots(&beside(&from.portable))
        };
        Some(Place { identity, shown: without_dots(&beside(&from.shown)), portable })
    }

    fn unreadable(&mut self, path: &Text, cause: &str) {
        let diagnostic = UNREADABLE_FILE.at(path.span, format!("cannot read `{}`: {cause}", path.value));
        self.loaded.diagnostics.push(diagnostic.hint("the path names a file, and starts from the folder of this one"));
    }
}

fn describe(cause: &io::Error) -> String {
    match cause.kind() {
        io::ErrorKind::NotFound => "there is no such file".to_owned(),
        io::ErrorKind::IsADirectory => "it is a folder".to_owned(),
        io::ErrorKind::PermissionDenied => "permission is denied".to_owned(),
        _ => cause.to_string(),
    }
}

fn with_slashes(path: &Path) -> String {
    path.components().map(Component::as_os_str).map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}
