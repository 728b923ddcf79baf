#![no_main]

nsl_fuzz::target!(nsl_fuzz::files::replay, nsl_fuzz::files::replay_seeds, in pieces);
