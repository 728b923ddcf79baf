//! What each name in the source was taken to mean, for editors.

use super::{ConstantId, FunctionId, InterfaceId, Type};
use crate::source::Span;

/// One use of a name. Of two with the same span, the later is right.
pub type Mention = (Span, Meaning);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Meaning {
    Type(Type),
    /// By its place among the aliases of all files.
    Alias(usize),
    Function(FunctionId),
    /// A method that an interface lists.
    Signature(InterfaceId, usize),
    Constant(ConstantId),
    /// A field or a member of an enum, by its place in its owner.
    Part(Type, usize),
    /// By the span of its declared name.
    Local(Span),
    /// A built-in function or number, which its spelling tells apart.
    BuiltIn,
    /// A method of this array, map or string.
    BuiltInMethod(Type),
    /// Nothing sound has this name.
    Unknown(Sought),
}

/// Where a name was looked for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Sought {
    Type,
    /// A bare name in an expression, called or not.
    InScope,
    /// After `this.`, in this class.
    InOwnObject(Type),
    /// After a type and a dot, or as a case of this enum.
    InType(Type),
    /// After a value of this type and a dot.
    InValue(Type),
}
