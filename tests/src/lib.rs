//! Tests that compile and run whole NSL programs.
