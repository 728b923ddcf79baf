//! `nslc lsp`, over its standard input and output.

mod completion;
mod diagnostics;
mod documents;
mod editor;
mod hover;
mod lifecycle;
mod navigation;
mod rename;
mod signatures;
