//! How tightly operators bind.

/// Loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Precedence {
    Anything,
    Conditional,
    Or,
    And,
    Not,
    Comparison,
    BitOr,
    BitXor,
    BitAnd,
    Shift,
    Sum,
    Product,
    Cast,
    Prefix,
    Postfix,
}

impl Precedence {
    /// Of an operator that stands between two operands, `is` included.
    pub fn of_infix(symbol: &str) -> Precedence {
        match symbol {
            "*" | "/" | "%" => Precedence::Product,
            "+" | "-" => Precedence::Sum,
            "<<" | ">>" | ">>>" => Precedence::Shift,
            "&" => Precedence::BitAnd,
            "^" => Precedence::BitXor,
            "|" => Precedence::BitOr,
            "and" | "&&" => Precedence::And,
            "or" | "||" => Precedence::Or,
            _ => Precedence::Comparison,
        }
    }
}
