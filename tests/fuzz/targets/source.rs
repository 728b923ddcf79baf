#![no_main]

nsl_fuzz::target!(nsl_fuzz::source::run, nsl_fuzz::source::seeds);
