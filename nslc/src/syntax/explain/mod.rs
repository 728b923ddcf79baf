//! Puts into words why a piece of text does not parse.

mod habits;

use std::ops::Range;

use pest::Parser;
use pest::error::{ErrorVariant, InputLocation};

pub(crate) use self::habits::{foreign_word, type_in_nsl};
use super::codes::{CHANGE_IN_EXPRESSION, MISPLACED, MISSING_SEMICOLON, RESERVED_WORD, UNEXPECTED};
use super::grammar::{self, Grammar, Rule};
use super::tokens::{Token, tokens};
use crate::diagnostics::Code;

/// A token longer than this many characters is cut short in a message.
const QUOTED_LENGTH: usize = 30;

pub(super) struct Explanation {
    pub code: Code,
    pub range: Range<usize>,
    pub message: String,
    pub hint: Option<String>,
}

/// Where and how a piece of text fails to match the rule that it was meant for.
pub(super) struct Failure<'text> {
    probe: Rule,
    /// The tokens of the piece and one more, which is empty at the end of the file.
    tokens: Vec<Token<'text>>,
    /// The token at which the grammar gave up.
    at: usize,
    expected: Vec<Rule>,
    /// Where the token before the piece ends.
    preceding_end: usize,
}

impl<'text> Failure<'text> {
    pub fn find(text: &'text str, piece: Range<usize>, probe: Rule) -> Self {
        let preceding_end = text[..piece.start].trim_ascii_end().len();
        let mut following = tokens(text, preceding_end).peekable();
        let mut tokens: Vec<_> = std::iter::from_fn(|| following.next_if(|token| token.start < piece.end)).collect();
        tokens.push(following.next().unwrap_or(Token { text: "", start: text.len(), starts_line: true }));

        let (offset, expected) = match Grammar::parse(probe, &text[piece.clone()]) {
            Err(pest::error::Error {
                location: InputLocation::Pos(offset),
                variant: ErrorVariant::ParsingError { positives, .. },
                ..
            }) => (offset, positives),
            _ => (piece.len(), Vec::new()),
        };
        let at = tokens.iter().position(|token| token.end() > piece.start + offset).unwrap_or(tokens.len() - 1);
        Failure { probe, tokens, at, expected, preceding_end }
    }

    /// Whether `test` holds for a token that the failure may be due to.
    pub fn involves(&self, test: impl Fn(&str) -> bool) -> bool {
        [self.tokens[0].text, self.before(1), self.found(), self.after(1)].into_iter().any(test)
    }

    pub fn explain(&self) -> Explanation {
        self.unfinished_line()
            .or_else(|| self.foreign_habit())
            .or_else(|| self.reserved_word())
            .or_else(|| self.change_in_expression())
            .or_else(|| self.misplaced())
            .unwrap_or_else(|| self.unexpected())
    }

    fn found(&self) -> &'text str {
        self.after(0)
    }

    fn before(&self, count: usize) -> &'text str {
        self.at.checked_sub(count).map_or("", |index| self.tokens[index].text)
    }

    fn after(&self, count: usize) -> &'text str {
        self.tokens.get(self.at + count).map_or("", |token| token.text)
    }

    fn expects(&self, rule: Rule) -> bool {
        self.expected.contains(&rule)
    }

    fn expects_value(&self) -> bool {
        self.expects(Rule::expression) || self.expects(Rule::number)
    }

    fn blame(&self, token: usize, code: Code, message: impl Into<String>, hint: impl Into<String>) -> Explanation {
        Explanation { code, range: self.tokens[token].range(), message: message.into(), hint: Some(hint.into()) }
    }

    /// A keyword alone on its line takes the next line for its operand.
    fn unfinished_line(&self) -> Option<Explanation> {
        let [keyword, next, ..] = self.tokens[..] else { return None };
        (matches!(keyword.text, "yield" | "wait" | "return") && next.starts_line).then(|| Explanation {
            range: keyword.end()..keyword.end(),
            ..self.blame(0, MISSING_SEMICOLON, "a `;` is missing here", "end it with `;`")
        })
    }

    fn reserved_word(&self) -> Option<Explanation> {
        let is_reserved = |word| grammar::matches(Rule::reserved, word);
        let ends_name = |text| matches!(text, "=" | ";" | "," | ")" | "}" | "." | "]" | "+=" | "-=" | "++" | "--");
        let wants_name = [Rule::name, Rule::names, Rule::variable, Rule::parameter, Rule::for_each]
            .iter()
            .any(|rule| self.expects(*rule));
        let on_same_line = !self.tokens[self.at].starts_line;
        let follows_word = self.at > 0 && self.tokens[self.at - 1].is_word() && on_same_line;
        let is_operator = matches!(self.found(), "and" | "or" | "as" | "is" | "in") && !ends_name(self.after(1));

        let index = if is_reserved(self.found())
            && !is_operator
            && ((ends_name(self.after(1)) && (wants_name || follows_word || self.expects_value()))
                || (wants_name && on_same_line && matches!(self.after(1), "(" | "{" | "in")))
        {
            self.at
        } else if is_reserved(self.before(1))
            && matches!(self.found(), "=" | "+=" | "-=")
            && !grammar::matches(Rule::primitive, self.before(1))
            && !matches!(self.before(1), "var" | "const")
        {
            self.at - 1
        } else {
            return None;
        };
        let word = self.tokens[index].text;
        let message = format!("`{word}` is a reserved word, so it cannot be a name");
        Some(self.blame(index, RESERVED_WORD, message, format!("choose another name, such as `{word}_`")))
    }

    fn change_in_expression(&self) -> Option<Explanation> {
        let found = self.found();
        let hint = match found {
            "++" | "--" if self.at == 0 && self.probe == Rule::probe_statement => {
                let message = format!("`{found}` goes after its variable");
                return Some(self.blame(0, UNEXPECTED, message, format!("write `{}{found};`", self.after(1))));
            }
            "++" | "--" if self.expects(Rule::infix) || self.expects_value() => {
                "change the variable in a statement of its own"
            }
            "=" if !self.expects(Rule::infix) => return None,
            "=" if self.probe == Rule::probe_condition => "to compare, write `==`",
            "=" => "assign in a statement of its own; to compare, write `==`",
            _ if self.expects(Rule::infix) && grammar::matches(Rule::assignment, found) && found != "=>" => {
                "assign in a statement of its own"
            }
            _ => return None,
        };
        Some(self.blame(
            self.at,
            CHANGE_IN_EXPRESSION,
            format!("`{found}` is a statement, and cannot be part of an expression"),
            hint,
        ))
    }

    /// Something that would be right in another place.
    fn misplaced(&self) -> Option<Explanation> {
        let [first, second, ..] = self.tokens[..] else { return None };
        let declares_type = grammar::matches(Rule::declaration_word, first.text)
            || (grammar::matches(Rule::record_kind, first.text)
                && self.tokens.get(2).is_some_and(|third| third.text == "{"));
        let starts_statement = grammar::matches(Rule::opener, first.text) && self.at == 0
            || (first.is_word()
                && matches!(second.text, "(" | "." | "=" | "+=" | "-=" | "++" | "--")
                && first.text != "import"
                && !grammar::matches(Rule::reserved, first.text));
        let (message, hint) = match (self.probe, first.text) {
            (Rule::probe_statement | Rule::probe_member, word) if declares_type || word == "import" => (
                format!("`{word}` belongs at the top level of a file"),
                "move it out, or close the block before it with `}`",
            ),
            (Rule::probe_statement, "else") => {
                ("this `else` follows no `if` or `receive`".into(), "it comes straight after their `}`")
            }
            (Rule::probe_statement, "catch") => {
                ("this `catch` follows no `try`".into(), "it comes straight after the `}` of a `try`")
            }
            (Rule::probe_statement, word @ ("case" | "default")) => {
                (format!("`{word}` belongs in a `switch`"), "write `switch value { case 1 { … } }`")
            }
            (Rule::probe_statement, _)
                if self.found() == "("
                    && self.at == 2
                    && second.is_word()
                    && !grammar::matches(Rule::opener, first.text)
                    || first.text == "void" =>
            {
                (
                    "a function cannot be declared inside another".into(),
                    "move it out, or close the block before it with `}`",
                )
            }
            (Rule::probe_item, _) if starts_statement => (
                "only declarations and `new` may stand at the top level".into(),
                "move this into the `execute` of a class, and start that with `new`",
            ),
            (Rule::probe_member, word) if starts_statement || word == "new" => (
                "a statement cannot stand among members".into(),
                "move it into a method; a method starts with its result type, or `void`",
            ),
            _ => return None,
        };
        Some(self.blame(0, MISPLACED, message, hint))
    }

    fn unexpected(&self) -> Explanation {
        let token = self.tokens[self.at];
        let found = match token.text.char_indices().nth(QUOTED_LENGTH) {
            _ if token.text.is_empty() => "the end of the file".to_owned(),
            Some((cut, _)) => format!("`{}…`", &token.text[..cut]),
            None => format!("`{}`", token.text),
        };
        let (wanted, hint) = self.wanted();
        // What is lacking at the end of a line is reported there, and not on the innocent line after it.
        let starts_literal_or_brace = |first| matches!(first, '"' | '0'..='9' | '{' | '}');
        let line_is_unfinished = token.starts_line
            && (self.at == self.tokens.len() - 1
                || (self.at > 0 && (token.is_word() || token.text.starts_with(starts_literal_or_brace))));
        if line_is_unfinished {
            let end = self.at.checked_sub(1).map_or(self.preceding_end, |last| self.tokens[last].end());
            return Explanation {
                range: end..end,
                ..self.blame(self.at, UNEXPECTED, format!("expected {wanted} here"), hint)
            };
        }
        self.blame(self.at, UNEXPECTED, format!("expected {wanted}, found {found}"), hint)
    }

    /// The likeliest of the things that could have come next, and a hint.
    fn wanted(&self) -> (&'static str, &'static str) {
        let expects = |rule| self.expects(rule);
        match self.probe {
            Rule::probe_item if self.at == 0 => {
                return (
                    "a declaration",
                    "a file holds classes, records, functions, constants, imports and `new` statements",
                );
            }
            Rule::probe_member if self.at == 0 => return ("a member", "a member is a field, a constant or a method"),
            Rule::probe_statement if self.at == 0 => {
                return ("a statement", "remove this, or complete the statement before it");
            }
            Rule::probe_case if self.at == 0 => {
                return ("`case` or `default`", "write `case 1, 2 { … }` or `default { … }`");
            }
            Rule::probe_handler if self.at == 0 => {
                return ("the name of a type", "write `Name { … }` or `Name as name { … }`");
            }
            _ => {}
        }
        match () {
            _ if self.tokens[0].text == "import" && self.at < 3 => {
                ("a file or a module", "write `import \"units.nsl\";` or `import std.grid;`")
            }
            _ if self.expects_value() && !expects(Rule::infix) => {
                ("an expression", "a value is missing, or something is in its way")
            }
            _ if expects(Rule::IN) => {
                ("`in`", "write `for item in items`, `for i in 0..n` or `for var int i = 0; i < n; i++`")
            }
            _ if expects(Rule::parameter) => {
                ("a parameter or `)`", "a parameter is a type and a name, as in `int count`")
            }
            _ if expects(Rule::name) && self.probe == Rule::probe_parameters => {
                ("a name", "a parameter is a type and a name, as in `int count`")
            }
            _ if expects(Rule::close_paren) && expects(Rule::comma) => {
                ("`,` or `)`", "separate the parts with `,`, and close each `(` with `)`")
            }
            _ if expects(Rule::close_paren) => ("`)`", "close each `(` with `)`"),
            _ if expects(Rule::close_bracket) && expects(Rule::comma) => {
                ("`,` or `]`", "separate the elements with `,`, and close each `[` with `]`")
            }
            _ if expects(Rule::close_bracket) => ("`]`", "close each `[` with `]`"),
            _ if expects(Rule::close_angle) => ("`>`", "a map's type is written `map<Key, Value>`"),
            _ if expects(Rule::close_brace) => {
                ("`,` or `}`", "an enum is a list of names, as in `enum Team { Red, Blue }`")
            }
            _ if expects(Rule::open_brace) || expects(Rule::block) => ("`{`", "a body in braces comes next"),
            _ if expects(Rule::semicolon) && matches!(self.found(), ")" | "]") => {
                ("`;`", "this bracket has nothing to close")
            }
            _ if expects(Rule::semicolon) => {
                ("`;`", "end the statement with `;`, or add the operator or `,` that is missing")
            }
            _ if expects(Rule::type_) => ("a type", "a type looks like `int`, `Unit[]` or `map<string, int>`"),
            _ if expects(Rule::name) || expects(Rule::names) || expects(Rule::variable) || expects(Rule::handler) => {
                ("a name", "a name is made of letters, digits and `_`, and does not start with a digit")
            }
            _ if expects(Rule::open_paren) || expects(Rule::arguments) => {
                ("`(`", "the parentheses are needed even when they are empty")
            }
            _ if expects(Rule::comma) => ("`,`", "separate the parts with `,`"),
            _ => ("something else", "remove this, or complete what stands before it"),
        }
    }
}
