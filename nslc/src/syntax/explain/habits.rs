//! What people write in their first hour, out of habit from other languages, and what to write instead.

use super::{Explanation, Failure};
use crate::syntax::codes::{FOREIGN, MISPLACED};
use crate::syntax::grammar::{self, Rule};

const NO_GENERICS: (&str, &str) =
    ("NSL has no generic types", "a list is `int[]`, and a dictionary `map<string, int>`");
const NO_CASTS: (&str, &str) =
    ("NSL has no casts in parentheses", "write `int(x)`, `float(x)`, `str(x)`, or `r as Archer` for a reference");
const MIGRATING: (&str, &str) = (
    "an object moves itself, and `migrate` takes only the region",
    "write `migrate \"north\";`, or `migrate \"north\" with [pet];` to take others along",
);

/// What takes the place in NSL of another language's keyword. It is asked only of text that does not parse.
pub(crate) fn foreign_word(word: &str) -> Option<&'static str> {
    Some(match word {
        "extends" => "classes do not inherit; name shared fields and methods in an `interface`, and write `implements`",
        "instanceof" => "write `is`",
        "foreach" => "write `for item in items { … }`",
        "do" | "repeat" | "until" => "write `loop { … }`, and leave it with `if done { break; }`",
        "elif" | "elsif" | "elseif" => "write `else if`",
        "match" | "when" => "write `switch value { case 1 { … } default { … } }`",
        "finally" => "put the code after the `try` and its `catch` blocks",
        "throws" => "remove it: a function need not list its exceptions",
        "raise" => "write `throw`",
        "func" | "function" | "def" | "fn" | "fun" => {
            "a function starts with its result type, as in `void move(int steps) { … }`"
        }
        "let" | "auto" | "val" | "local" => "declare a variable with `var` and a constant with `const`",
        "using" | "include" | "require" | "use" => "write `import \"units.nsl\";`",
        "namespace" | "package" | "module" => "remove it: all files share one namespace",
        "typedef" => "write `type Path = vec2[];`",
        "class_name" => "write `class Player { … }` around its fields and methods",
        "signal" => {
            "declare `message Died { }` and `send` it to an object, or `event Died { }` and `emit` it to the host"
        }
        "final" | "readonly" => "write `const`",
        "goto" => "use a loop, with `break` and `continue`",
        "delete" => "an object ends itself with `quit;`; send it a message that asks it to",
        "pass" => "leave the braces empty",
        "then" | "begin" => "a body stands in braces: `{ … }`",
        "ref" | "out" => "write `inout`, in the declaration and in the call",
        _ => return None,
    })
}

/// NSL's name for a type that another language calls `name`.
pub(crate) fn type_in_nsl(name: &str) -> Option<&'static str> {
    Some(match name {
        "double" | "Double" | "Float" | "decimal" | "number" | "real" | "f32" | "f64" => "float",
        "long" | "short" | "byte" | "uint" | "ulong" | "Int" | "Integer" | "i32" | "i64" | "u32" | "u64" | "usize" => {
            "int"
        }
        "String" | "str" | "char" => "string",
        "boolean" | "Boolean" | "Bool" => "bool",
        "Vector2" | "Vector2f" => "vec2",
        "Vector3" | "Vector3f" => "vec3",
        _ => return None,
    })
}

fn foreign_symbol(symbol: &str) -> Option<&'static str> {
    Some(match symbol {
        "===" => "write `==`",
        "!==" => "write `!=`",
        "**" => "write `pow(a, b)`",
        "::" => "write `.`",
        "->" => "a function's result type comes before its name, and a field is reached with `.`",
        "=>" => "write a function or a `case` with its body in braces",
        ":=" => "write `var name = value;`",
        "..=" => "a range stops before its end: write `0..n + 1`",
        "??" | "?." => "compare with `null`, as in `r != null ? r.health : 0`",
        _ => return None,
    })
}

impl Failure<'_> {
    pub(super) fn foreign_habit(&self) -> Option<Explanation> {
        let first = self.tokens[0].text;
        if let Some(arrow) = self.lambda() {
            let hint = "functions are not values: write a loop, as in `for item in items { … }`";
            return Some(self.blame(arrow, FOREIGN, "NSL has no lambdas", hint));
        }
        if self.probe == Rule::probe_statement && first == "draw" && self.found() == "{" {
            let hint = "`draw { … }` stands in the class, beside its methods";
            return Some(self.blame(0, MISPLACED, "a `draw` block is not a statement", hint));
        }
        if self.probe == Rule::probe_statement && matches!(first, "public" | "transient") && self.found() == "var" {
            let hint = "remove it, or declare the variable in the class, beside its methods";
            return Some(self.blame(0, MISPLACED, format!("only a field can be `{first}`"), hint));
        }
        if let ("var", modifier @ ("public" | "transient")) = (self.before(2), self.before(1)) {
            let message = format!("`{modifier}` comes before `var`");
            return Some(self.blame(self.at - 1, MISPLACED, message, format!("write `{modifier} var`")));
        }
        let used_as_name =
            self.tokens.get(1).is_some_and(|second| matches!(second.text, "=" | "." | "[" | "+=" | "-="));
        let leads =
            matches!(self.probe, Rule::probe_item | Rule::probe_member | Rule::probe_statement) && !used_as_name;
        let parameter_mark = (self.probe == Rule::probe_parameters && self.at > 0).then(|| self.at - 1);
        let keyword = [leads.then_some(0), Some(self.at), parameter_mark].into_iter().flatten().find_map(|index| {
            let text = self.tokens[index].text;
            Some((index, text, foreign_word(text).or(foreign_symbol(text))?))
        });
        if let Some((index, text, hint)) = keyword {
            return Some(self.blame(index, FOREIGN, format!("NSL has no `{text}`"), hint));
        }

        let in_declaration = self.probe == Rule::probe_parameters || self.expects(Rule::equals);
        let is_primitive = |word| grammar::matches(Rule::primitive, word);
        let (message, hint) = match (self.before(1), self.found(), self.after(1)) {
            (_, ":", _) if self.probe == Rule::probe_class => {
                ("NSL has no base classes", "for an interface, write `implements`")
            }
            (_, ":", _) if self.probe == Rule::probe_case => {
                ("a `case` has braces, not a colon", "write `case 1 { … }`; it needs no `break`")
            }
            (_, ":" | "of", _) if self.probe == Rule::probe_for && !self.has_before("in") => {
                ("a loop over a collection is written with `in`", "write `for item in items { … }`")
            }
            (_, "in", _) if self.probe == Rule::probe_for && !self.has_before("in") && self.at > 1 => {
                ("the variable of a `for … in` has no `var` and no type", "write `for item in items { … }`")
            }
            (_, ":", _) if matches!(self.probe, Rule::probe_condition | Rule::probe_for) => {
                ("a body stands in braces, not after a colon", "write `{ … }`")
            }
            (")", ":", _) if self.probe == Rule::probe_parameters => {
                ("a function has its result type first, and its body in braces", "write `void move(int steps) { … }`")
            }
            (_, "[", _) if self.at == 0 && matches!(self.probe, Rule::probe_item | Rule::probe_member) => {
                ("NSL has no attributes", "remove it; a value that the host may set is a `param`")
            }
            (_, "{", "get" | "set") if self.probe == Rule::probe_member => (
                "NSL has no properties",
                "write `public var int health;`: others may read it, and only its object changes it",
            ),
            (".", "migrate", "(") => MIGRATING,
            ("to", ..) | (_, ",", _) if first == "migrate" && !self.has_before("with") => MIGRATING,
            (".", "new", "(") => ("`new` comes before the name of the class", "write `new Archer(…)`"),
            ("yield", "return", _) => {
                ("`yield` takes no `return`", "`yield;` waits for the next frame, and `yield FPS;` for a second")
            }
            (_, "?", _) if self.expects(Rule::dimension) => {
                ("NSL has no nullable types", "remove the `?`: a reference can always be `null`, and a value never")
            }
            _ if self.probe == Rule::probe_statement && self.starts_with_generic_type() => {
                return Some(self.blame(1, FOREIGN, NO_GENERICS.0, NO_GENERICS.1));
            }
            _ if self.before(2) == "is" && grammar::matches(Rule::name, self.found()) => (
                "`is` declares no variable",
                "write `const archer = r as Archer;`, which is `null` for any other class",
            ),
            (_, ":", _) if in_declaration || (self.at == 1 && self.probe == Rule::probe_member) => {
                ("a type comes before the name", "write `var int count`, `void f(int count)` or `int f()`")
            }
            (_, "=", _) if self.probe == Rule::probe_parameters => {
                ("a parameter cannot have a default value", "pass it in every call")
            }
            (_, "=" | "(", _) if first == "enum" => {
                ("the members of an enum are only names", "`int(member)` counts them from 0")
            }
            (_, "(", _) if self.probe == Rule::probe_handler && self.at == 0 => {
                ("a `catch` has no parentheses", "write `catch OutOfAmmo as e { … }`")
            }
            (_, "(", _) if first == "receive" && self.at == 1 => {
                ("a `receive` has no parentheses", "write `receive Hit as hit { … }`")
            }
            (_, found, _)
                if first == "wait"
                    && self.at == 1
                    && found.starts_with(|next: char| next == '(' || next.is_numeric()) =>
            {
                (
                    "`wait` takes the types of messages",
                    "write `wait Hit;` for a message, or `yield 10;` to sleep for ten frames",
                )
            }
            ("quit" | "break", "(", _) | ("(", ")", _)
                if matches!(first, "quit" | "break" | "yield") && self.at <= 2 =>
            {
                ("this statement is not a function", "remove the parentheses")
            }
            (_, ",", _) if first == "assert" && self.tokens[1].text == "(" => {
                ("`assert` is not a function", "write `assert condition, \"why\";`")
            }
            (_, "{", _) if first == "test" && self.at == 2 => {
                ("the title of a test is a string", "write `test \"title\" { … }`")
            }
            (_, "{", _)
                if self.at == 2
                    && matches!(self.probe, Rule::probe_item | Rule::probe_member)
                    && is_primitive(first) =>
            {
                ("a function needs parentheses", "write `()` after its name, even if it has no parameters")
            }
            (_, "{", _)
                if self.expects_value()
                    && self.at > 0
                    && !matches!(self.probe, Rule::probe_condition | Rule::probe_for | Rule::probe_case) =>
            {
                (
                    "braces do not make a value",
                    "an array is `[1, 2]`; a map starts empty and is filled with `m[key] = value;`",
                )
            }
            (_, "{", _) if self.expects(Rule::arguments) && self.has_before("=") => {
                ("braces do not make a value", "build a record from its fields in order, as in `Item(\"rope\", 2)`")
            }
            ("new", word, _) if is_primitive(word) => {
                ("`new` makes only objects", "an array is `[1, 2]` or `array(count, value)`")
            }
            (_, "[" | "<", _) if self.before(2) == "new" => {
                ("`new` makes only objects", "an array is `[]` or `array(count, value)`, and a map starts empty")
            }
            (_, "<", _) if self.expects(Rule::dimension) || in_declaration || self.probe == Rule::probe_class => {
                NO_GENERICS
            }
            (_, "[", _) if self.expects(Rule::equals) => {
                ("the brackets of an array belong to its type", "write `int[] items`")
            }
            ("[", _, "]")
                if self.expects(Rule::close_bracket) && !self.expects_value() && !self.expects(Rule::infix) =>
            {
                ("the type of an array has no size", "write `var int[] items = array(10, 0);`")
            }
            (word, ")", _) if is_primitive(word) && self.before(2) == "(" && self.probe != Rule::probe_parameters => {
                NO_CASTS
            }
            (")", word, _)
                if self.before(3) == "("
                    && self.before(2).starts_with(char::is_uppercase)
                    && matches!(self.before(4), "=" | "(" | "," | "return")
                    && grammar::matches(Rule::name, word) =>
            {
                NO_CASTS
            }
            (_, ".", _) if self.before(2) == "as" => {
                ("`as` binds less tightly than `.`", "write `(r as Archer).health`")
            }
            ("is", "not", _) | (_, "not", "is") => ("NSL has no `is not`", "write `not r is Archer`, or `r != null`"),
            ("is", "null", _) => ("`is` takes a class or an interface", "write `r == null`"),
            (_, "in", _) | (_, "not", "in") if self.expects(Rule::infix) && self.probe != Rule::probe_for => {
                ("`in` belongs only in a `for`", "write `items.contains(x)`, or `table.has(key)`")
            }
            (_, "..", _) if self.probe != Rule::probe_for => {
                ("a range belongs only in a `for`", "for part of an array or a string, write `items.slice(from, to)`")
            }
            (_, "+", _) if self.expects_value() && self.at > 0 && !self.expects(Rule::infix) => {
                ("NSL has no `+` sign before a value", "remove it")
            }
            (_, "*/", _) => ("this `*/` ends no comment", "comments do not nest: the first `*/` ends them"),
            _ => return None,
        };
        Some(self.blame(self.at, FOREIGN, message, hint))
    }

    /// The arrow of a lambda among the arguments of a call. One that is written as in `unit->health` is none.
    fn lambda(&self) -> Option<usize> {
        let mut depth = 0;
        self.tokens.windows(2).position(|pair| {
            depth += i32::from(pair[0].text == "(") - i32::from(pair[0].text == ")");
            depth > 0 && (pair[0].text == "=>" || (pair[0].text == "->" && pair[1].start > pair[0].end()))
        })
    }

    /// As `List<int> items` does, which the grammar reads as two comparisons.
    fn starts_with_generic_type(&self) -> bool {
        matches!(&self.tokens[..], [name, open, ..] if name.text.starts_with(char::is_uppercase) && open.text == "<")
    }

    fn has_before(&self, text: &str) -> bool {
        self.tokens[..self.at].iter().any(|token| token.text == text)
    }
}
