//! Which operands need parentheses, worked out from the text of a template.

/// How tightly an expression holds together, loosest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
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

/// The level of an operator between spaces, and the least that it asks of its left and right operands.
fn operator(word: &str) -> Option<(Level, Level, Level)> {
    use Level::*;
    Some(match word {
        "?" => (Conditional, Or, Conditional),
        "or" | "||" => (Or, Or, And),
        "and" | "&&" => (And, And, Not),
        "not" => (Not, Not, Not),
        "==" | "!=" | "<" | "<=" | ">" | ">=" | "is" => (Comparison, BitOr, BitOr),
        "|" => (BitOr, BitOr, BitXor),
        "^" => (BitXor, BitXor, BitAnd),
        "&" => (BitAnd, BitAnd, Shift),
        "<<" | ">>" | ">>>" => (Shift, Shift, Sum),
        "+" | "-" => (Sum, Sum, Product),
        "*" | "/" | "%" => (Product, Product, Cast),
        "as" => (Cast, Cast, Cast),
        _ => return None,
    })
}

const PREFIXES: [char; 3] = ['-', '!', '~'];

/// The level of a template or a literal: that of its loosest operator outside brackets.
pub fn level_of(text: &str) -> Level {
    let mut level = if text.starts_with(PREFIXES) { Level::Prefix } else { Level::Postfix };
    let mut depth = 0;
    for word in text.split(' ') {
        if let (0, Some((found, ..))) = (depth, operator(word)) {
            level = level.min(found);
        }
        depth += word.matches(['(', '[']).count();
        depth -= word.matches([')', ']']).count();
    }
    level
}

/// The least level of an operand that stands, without parentheses, between these two pieces of a template.
pub fn level_between(before: &str, after: &str) -> Level {
    if after.starts_with(['.', '[']) && !after.starts_with("..") {
        return Level::Postfix;
    }
    if before.ends_with(PREFIXES) {
        return Level::Prefix;
    }
    let on_left = before.strip_suffix(' ').and_then(|text| operator(text.rsplit([' ', '(']).next()?));
    let on_right = after.strip_prefix(' ').and_then(|text| operator(text.split(' ').next()?));
    let least = on_left.map(|(_, _, right)| right).max(on_right.map(|(_, left, _)| left));
    least.unwrap_or(Level::Conditional)
}
