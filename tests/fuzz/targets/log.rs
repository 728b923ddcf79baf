#![no_main]

nsl_fuzz::target!(nsl_fuzz::files::log, nsl_fuzz::files::log_seeds, in pieces);
