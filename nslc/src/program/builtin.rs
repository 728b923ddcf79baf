//! The built-in functions and methods.

/// Arguments are already converted: numbers are all `int` or all `float`, and an element or key has the
/// collection's type. The type of the first argument tells the variants of one name apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    Abs,
    Min,
    Max,
    Clamp,
    Sign,
    Floor,
    Ceil,
    Round,
    Sqrt,
    Lerp,
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan,
    Atan2,
    Exp,
    Log,
    Pow,
    /// Of a vector, an array, a map or a string.
    Len,
    LenSq,
    Dot,
    Dist,
    Cross,
    Normalize,
    Rotate,
    AngleTo,
    /// `array(n, x)`.
    Array,
    /// Of an array or a string.
    Contains,
    IndexOf,
    /// Of an array or a string.
    Slice,
    Split,
    Has,
    Get,
    Keys,
    Values,
    Frame,
    Region,
    Alive,
    Here,
    Watch,
    Rand,
    Send,
    /// Takes any values, unconverted.
    Print,
    /// `c.name`.
    ClientName,
    Rgb,
    Hsv,
    Fade,
    Player(PlayerFunction),
    Draw(DrawFunction),
}

/// What only `draw` blocks, and the functions that they call, may call. The last argument of a shape and of
/// `Controlled` may be absent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DrawFunction {
    Circle,
    Rect,
    Line,
    Polygon,
    Text,
    Layer,
    Screen,
    Camera,
    Background,
    Viewer,
    Controlled,
    Visible,
}

/// What only server code may call. The last three belong in tests.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlayerFunction {
    Control,
    Release,
    Show,
    Hide,
    View,
    ViewAll,
    Transfer,
    Kick,
    Join,
    Submit,
    Leave,
}

/// A method that changes an array or, for `Remove` and `Clear`, a map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    Push,
    Pop,
    Insert,
    RemoveAt,
    Remove,
    Clear,
    Sort,
    Reverse,
    /// Draws random numbers.
    Shuffle,
}
