//! The command line and the files of a compiled NSL world.
