//! The values and built-in functions of NSL.
