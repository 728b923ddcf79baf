//! `nslc fmt`.

mod files;
mod properties;
