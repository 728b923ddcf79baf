//! Finds the main files that import a file. All files of a program share one namespace, so none can be checked alone.

#![allow(clippy::disallowed_methods, reason = "files are this code's job")]

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{Bfs, Walker};

use super::buffers::{Buffers, Overlay, canonical};
use crate::source::{FileId, Loader, SourceFile};
use crate::syntax::ast::ItemKind;
use crate::syntax::parse;

/// Ends the search of a workspace as large as a home folder. The shallowest entries come first.
const ENTRIES_SEARCHED: usize = 50_000;
const SKIPPED_FOLDERS: [&str; 2] = ["target", "node_modules"];

#[derive(Default)]
pub struct Project {
    /// Each workspace folder's canonical path, with the path that the editor knows it by.
    pub folders: BTreeMap<PathBuf, PathBuf>,
    /// The NSL files on the disk, until they may have changed.
    found: Option<BTreeSet<PathBuf>>,
    headers: BTreeMap<PathBuf, Header>,
    /// The main files that reach each file, until anything changes.
    mains: Option<BTreeMap<PathBuf, Vec<PathBuf>>>,
}

/// What a file says about its place in a program.
#[derive(Default)]
struct Header {
    /// As written.
    imports: Vec<String>,
    has_top_level_new: bool,
    stamp: Option<(SystemTime, u64)>,
}

impl Project {
    pub fn text_changed(&mut self, path: &Path) {
        self.headers.remove(path);
        self.mains = None;
    }

    pub fn disk_changed(&mut self) {
        self.headers.retain(|path, header| header.stamp == stamp(path));
        (self.found, self.mains) = (None, None);
    }

    /// The main file of each program that holds `path`: the file itself, if nothing imports it.
    pub fn mains_of(&mut self, path: &Path, buffers: &Buffers) -> Vec<PathBuf> {
        let mains = self.mains.take().unwrap_or_else(|| self.find_mains(buffers));
        self.mains.insert(mains).get(path).cloned().unwrap_or_else(|| vec![path.to_owned()])
    }

    fn find_mains(&mut self, buffers: &Buffers) -> BTreeMap<PathBuf, Vec<PathBuf>> {
        let graph = self.import_graph(buffers);
        let mut mains: BTreeMap<PathBuf, Vec<PathBuf>> = BTreeMap::new();
        for cycle in kosaraju_scc(&graph) {
            let mut importers = cycle.iter().flat_map(|&file| graph.neighbors_directed(file, petgraph::Incoming));
            if importers.any(|importer| !cycle.contains(&importer)) {
                continue;
            }
            let rank = |file: &&NodeIndex| (!self.headers[&graph[**file]].has_top_level_new, &graph[**file]);
            let Some(&main) = cycle.iter().min_by_key(rank) else { continue };
            for file in Bfs::new(&graph, main).iter(&graph) {
                mains.entry(graph[file].clone()).or_default().push(graph[main].clone());
            }
        }
        mains.values_mut().for_each(|mains| mains.sort());
        mains
    }

    fn import_graph(&mut self, buffers: &Buffers) -> DiGraph<PathBuf, ()> {
        let loader = Overlay { buffers, trials: &BTreeMap::new() };
        let found = self.found.get_or_insert_with(|| search(&self.folders, buffers));
        let (mut graph, mut nodes) = (DiGraph::new(), BTreeMap::new());
        let mut node = |graph: &mut DiGraph<PathBuf, ()>, path: PathBuf| {
            *nodes.entry(path).or_insert_with_key(|path: &PathBuf| graph.add_node(path.clone()))
        };
        for path in found.iter().chain(buffers.keys()) {
            node(&mut graph, path.clone());
        }
        // The list of nodes is its own queue.
        let mut next = 0;
        while let Some(path) = graph.node_weight(NodeIndex::new(next)).cloned() {
            let header = self.headers.entry(path.clone()).or_insert_with(|| Header::read(&path, &loader));
            for imported in header.imports.iter().flat_map(|written| loader.identify(&path.with_file_name(written))) {
                let imported = node(&mut graph, imported);
                graph.add_edge(NodeIndex::new(next), imported, ());
            }
            next += 1;
        }
        graph
    }
}

impl Header {
    fn read(path: &Path, loader: &Overlay) -> Header {
        let mut header = Header { stamp: stamp(path), ..Header::default() };
        let bytes = loader.read(path).unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes);
        let may_import_file = |(at, _)| !text[at..].starts_with("import std.");
        if text.match_indices("import").any(may_import_file) {
            for item in parse(FileId(0), &SourceFile::new("", "", &text)).0.items {
                match item.kind {
                    ItemKind::ImportFile(written) => header.imports.push(written.value),
                    ItemKind::New(_) => header.has_top_level_new = true,
                    _ => {}
                }
            }
        }
        header
    }
}

fn stamp(path: &Path) -> Option<(SystemTime, u64)> {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

/// The NSL files in the workspace folders, and those beside an open file or one folder above it.
fn search(folders: &BTreeMap<PathBuf, PathBuf>, buffers: &Buffers) -> BTreeSet<PathBuf> {
    let nearby: BTreeSet<&Path> = buffers.keys().flat_map(|path| path.ancestors().skip(1).take(2)).collect();
    let nearby = nearby.into_iter().map(|folder| (folder.to_owned(), false));
    let mut queue: VecDeque<_> = nearby.chain(folders.keys().map(|folder| (folder.clone(), true))).collect();
    let (mut found, mut allowance) = (BTreeSet::new(), ENTRIES_SEARCHED);
    while let Some((folder, descends)) = queue.pop_front().filter(|_| allowance > 0) {
        for entry in folder.read_dir().into_iter().flatten().flatten().take(allowance) {
            allowance -= 1;
            let (name, path) = (entry.file_name(), entry.path());
            if name.as_encoded_bytes().starts_with(b".") {
                continue;
            }
            if !entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                found.extend(path.extension().filter(|extension| *extension == "nsl").map(|_| canonical(&path)));
            } else if descends && !SKIPPED_FOLDERS.iter().any(|skipped| name == *skipped) {
                queue.push_back((path, true));
            }
        }
    }
    found
}
