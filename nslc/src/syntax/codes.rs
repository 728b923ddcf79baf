//! What can be wrong with a program's text.

use crate::diagnostics::Code;

pub(super) const UNEXPECTED: Code = Code::new("E0101", "unexpected text");
pub(crate) const MISSING_SEMICOLON: Code = Code::new("E0102", "missing semicolon");
pub(super) const UNBALANCED_BRACE: Code = Code::new("E0103", "missing or extra brace");
pub(super) const BRACES_REQUIRED: Code = Code::new("E0104", "body without braces");
pub(super) const RESERVED_WORD: Code = Code::new("E0105", "reserved word as a name");
pub(super) const CHANGE_IN_EXPRESSION: Code = Code::new("E0106", "assignment inside an expression");
pub(super) const CHAINED_COMPARISON: Code = Code::new("E0107", "chained comparison");
pub(super) const USELESS_EXPRESSION: Code = Code::new("E0108", "expression as a statement");
pub(super) const MISSING_VAR: Code = Code::new("E0109", "declaration without `var`");
pub(super) const INCOMPLETE: Code = Code::new("E0110", "incomplete declaration or statement");
pub(super) const MISPLACED: Code = Code::new("E0111", "not allowed in this place");
pub(super) const FOREIGN: Code = Code::new("E0112", "syntax of another language");
pub(super) const MISNAMED_CONSTRUCTOR: Code = Code::new("E0113", "misnamed constructor");

pub(super) const STRAY_CHARACTER: Code = Code::new("E0120", "stray character");
pub(super) const UNTERMINATED: Code = Code::new("E0121", "unterminated string or comment");
pub(super) const WRONG_QUOTES: Code = Code::new("E0122", "wrong quotation marks");
pub(super) const BAD_ESCAPE: Code = Code::new("E0123", "unknown escape");
pub(super) const BAD_NUMBER: Code = Code::new("E0124", "malformed number");
pub(super) const OUT_OF_RANGE: Code = Code::new("E0125", "literal out of range");

pub(super) const NOT_UTF8: Code = Code::new("E0130", "text is not UTF-8");
pub(super) const UNREADABLE_FILE: Code = Code::new("E0131", "file cannot be read");
pub(super) const UNKNOWN_MODULE: Code = Code::new("E0132", "unknown standard module");

pub(super) const PAST_LIMIT: Code = Code::new("E0140", "past a limit of the compiler");
pub(super) const TOO_MANY_ERRORS: Code = Code::new("E0141", "too many syntax errors");

pub(super) const METHOD_NAMED_CONSTRUCTOR: Code = Code::new("W0101", "method named `constructor`");
