//! The most that a program may ask of the compiler. Each limit is far above what people write.

/// Bytes in one source file. Offsets must fit 32 bits, and the parser needs some hundred times this in memory.
pub const FILE_BYTES: usize = 16 << 20;
