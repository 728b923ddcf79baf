//! One thing at a time, in a quiet world. The stage compares every confirmed frame with the server's here too.

mod desyncs;
mod known_faults;
mod lifetime;
mod prediction;
mod secrets;
mod trust;
mod views;
mod yard;
