//! Tests of the public interface, against exact or high-precision values.

mod arithmetic;
mod arrays;
mod costs;
mod decimal;
mod maps;
mod plain_rust;
mod printing;
mod random;
mod samples;
mod strings;
mod transcendentals;
mod vectors;
