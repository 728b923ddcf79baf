//! Runs compiled NSL worlds.
