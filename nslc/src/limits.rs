//! The most that a program may ask of the compiler. Each limit is far above what people write.

/// Bytes in one source file. While it works, the parser needs up to some hundred times as much memory.
pub const FILE_BYTES: usize = 16 << 20;

/// Brackets and blocks inside one another, and likewise types. Every pass, and rustc, recurses over them.
pub const NESTING: usize = 128;

/// Levels in the tree of one expression, where each operator in a chain is a level. Passes recurse over them too.
pub const EXPRESSION_DEPTH: usize = 512;

/// Code points in a name. Names are compared for near misses, which takes the square of their length.
pub const NAME_LENGTH: usize = 255;

/// Parameters of one function. Each is saved with every suspended call.
pub const PARAMETERS: usize = 255;

/// Fields of one class, record or interface. They become one Rust struct, and rustc is slow on very wide ones.
pub const FIELDS: usize = 4096;

/// Syntax errors reported for one file. With more than this, the file is hardly NSL.
pub const SYNTAX_ERRORS: usize = 500;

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
