//! The editor's documents, and the checked programs that they belong to.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use lsp_types::{DidChangeTextDocumentParams, Location, TextDocumentItem, TextDocumentPositionParams, Uri};

use super::analysis::Analysis;
use super::buffers::{Buffer, Buffers, Overlay, canonical, identity};
use super::project::Project;
use super::standard_modules::StandardModules;
use super::{positions, uri};
use crate::check::check;
use crate::program::{Meaning, Origin};
use crate::source::{FileId, Span};

pub struct Workspace {
    pub buffers: Buffers,
    pub modules: StandardModules,
    project: Project,
    /// By main file, until one of their files changes.
    analyses: BTreeMap<PathBuf, Rc<Analysis>>,
}

/// A place in a checked program.
pub struct Cursor {
    pub analysis: Rc<Analysis>,
    pub file: FileId,
    pub offset: usize,
}

impl Cursor {
    pub fn path(&self) -> &Path {
        self.analysis.path(self.file)
    }

    /// The name that the cursor touches.
    pub fn name(&self) -> Option<(Span, &Meaning)> {
        self.analysis.name_at(self.file, self.offset).filter(|(_, meaning)| !matches!(meaning, Meaning::Unknown(_)))
    }
}

impl Workspace {
    pub fn new(cache: &Path) -> Workspace {
        let modules = StandardModules::new(cache);
        Workspace { buffers: Buffers::new(), modules, project: Project::default(), analyses: BTreeMap::new() }
    }

    pub fn add_folder(&mut self, folder: &Uri) {
        self.project.folders.extend(uri::to_path(folder).map(|path| (canonical(&path), path)));
    }

    pub fn remove_folder(&mut self, folder: &Uri) {
        self.project.folders.remove(&identity(folder));
    }

    pub fn open(&mut self, document: TextDocumentItem) {
        let path = identity(&document.uri);
        self.project.text_changed(&path);
        self.buffers.insert(path, Buffer::new(document.uri, document.version, &document.text));
        self.disk_changed();
    }

    pub fn change(&mut self, changes: DidChangeTextDocumentParams) {
        let path = identity(&changes.text_document.text_document_identifier.uri);
        let Some(buffer) = self.buffers.get_mut(&path) else { return };
        buffer.version = changes.text_document.version;
        changes.content_changes.into_iter().for_each(|change| buffer.apply(change));
        self.project.text_changed(&path);
        self.analyses.retain(|_, analysis| analysis.file(&path).is_none());
    }

    pub fn close(&mut self, document: &Uri) {
        let path = identity(document);
        self.project.text_changed(&path);
        self.buffers.remove(&path);
        self.disk_changed();
    }

    pub fn disk_changed(&mut self) {
        self.project.disk_changed();
        self.analyses.clear();
    }

    pub fn buffer(&self, document: &Uri) -> Option<&Buffer> {
        self.buffers.get(&identity(document))
    }

    /// Each program that holds one of these files, once. Libraries, which may lack names that they use, come last.
    pub fn programs_with(&mut self, paths: impl IntoIterator<Item = PathBuf>) -> Vec<Rc<Analysis>> {
        let mut mains: Vec<_> =
            paths.into_iter().flat_map(|path| self.project.mains_of(&path, &self.buffers)).collect();
        mains.sort();
        mains.dedup();
        let mut programs: Vec<_> = mains.into_iter().filter_map(|main| self.program(main)).collect();
        programs.sort_by_key(|program| program.is_library());
        programs
    }

    fn program(&mut self, main: PathBuf) -> Option<Rc<Analysis>> {
        if !self.analyses.contains_key(&main) {
            self.analyses.insert(main.clone(), self.trial(&main, &BTreeMap::new())?.into());
        }
        self.analyses.get(&main).cloned()
    }

    /// Checks a program as if some of its files had other texts.
    pub fn trial(&self, main: &Path, trials: &BTreeMap<PathBuf, String>) -> Option<Analysis> {
        let checked = check(main, &Overlay { buffers: &self.buffers, trials }).ok()?;
        let mut paths = checked.identities.clone();
        for file in checked.files.iter().filter(|file| file.origin == Origin::Standard) {
            paths[file.id.0 as usize] = self.modules.path(&paths[file.id.0 as usize]);
        }
        Some(Analysis::new(checked, paths))
    }

    pub fn cursor(&mut self, at: &TextDocumentPositionParams) -> Option<Cursor> {
        let path = identity(&at.text_document.uri);
        self.programs_with([path.clone()]).into_iter().find_map(|analysis| {
            let file = analysis.file(&path)?;
            Some(Cursor { offset: positions::offset(analysis.source(file), at.position), analysis, file })
        })
    }

    /// The name that the editor knows a file by, links and all.
    pub fn uri(&self, path: &Path) -> Uri {
        let through_folder = |(real, known): (&PathBuf, &PathBuf)| Some(known.join(path.strip_prefix(real).ok()?));
        match self.buffers.get(path) {
            Some(buffer) => buffer.uri.clone(),
            None => uri::from_path(self.project.folders.iter().find_map(through_folder).as_deref().unwrap_or(path)),
        }
    }

    pub fn location(&self, analysis: &Analysis, span: Span) -> Result<Location, String> {
        let path = analysis.path(span.file);
        if analysis.is_standard(span.file) {
            self.modules.write(path, analysis.source(span.file).text()).map_err(|cause| {
                format!(
                    "cannot write `{}`: {cause}; set NSL_CACHE_DIR to a folder that you can write to",
                    path.display()
                )
            })?;
        }
        Ok(Location { uri: self.uri(path), range: analysis.range(span) })
    }
}
