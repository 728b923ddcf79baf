#![no_main]

nsl_fuzz::target!(nsl_fuzz::server::run, nsl_fuzz::server::seeds, in pieces);
