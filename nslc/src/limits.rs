//! The most that a program may ask of the compiler. Each limit is far above what people write.

/// Bytes in one source file. Offsets must fit 32 bits, and the parser needs some hundred times this in memory.
pub const FILE_BYTES: usize = 16 << 20;

/// Arrays, maps and records, one inside the other. Comparing, saving and dropping a value recurse this deep,
/// and so does rustc when it proves traits for the type.
pub const TYPE_DEPTH: usize = 24;

/// Parts of a type once its aliases are expanded. Each alias of a `map` can double the count, and generated
/// code spells types out.
pub const TYPE_NODES: usize = 1024;

/// Scalars that a record holds in place, with those of the records inside it. Records are copied on the stack.
pub const RECORD_SCALARS: usize = 4096;

/// Classes and tests in a program. The runtime numbers them in 16 bits.
pub const CLASSES: usize = 65_000;

/// Records in a program. The runtime numbers them in 16 bits, along with the built-in ones.
pub const RECORDS: usize = 65_000;
