#![no_main]

nsl_fuzz::target!(nsl_fuzz::client::run, nsl_fuzz::client::seeds, in pieces);
