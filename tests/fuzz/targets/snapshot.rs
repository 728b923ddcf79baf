#![no_main]

nsl_fuzz::target!(nsl_fuzz::files::snapshot, nsl_fuzz::files::snapshot_seeds, in pieces);
