#![no_main]

nsl_fuzz::target!(nsl_fuzz::script::run, nsl_fuzz::script::seeds);
