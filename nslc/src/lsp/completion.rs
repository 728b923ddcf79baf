//! The names and keywords that can stand at the cursor. The editor filters them by what has been typed.

use std::collections::BTreeSet;

use lsp_types::{CompletionItem, CompletionItemKind as Kind, CompletionParams, Documentation};

use super::analysis::Analysis;
use super::capabilities::Editor;
use super::repair::{Repaired, repair, statement_before};
use super::scope::{Candidates, Scope};
use super::workspace::Workspace;
use crate::program::{Meaning, RecordKind, Sought, Type};
use crate::source::Span;
use crate::syntax::words::{Code, Token};

/// Takes the place of the word at the cursor. Where the checker fails to find it is where the word is sought.
const PLACEHOLDER: &str = "_wordAtTheCursor";

/// The word may be a value, a callee, or the type of a name that is yet to come.
const SUFFIXES: [&str; 3] = ["", "()", " _"];

const TYPE_WORDS: &str = "bool string map";
const EXPRESSION_WORDS: &str = "true false null new not await previous this inout";
const OPERATOR_WORDS: &str = "and or as is in timeout to with";
const STATEMENT_WORDS: &str = "var const if else while loop for switch case default break continue return try catch \
                               throw assert yield wait receive emit quit migrate";
const MEMBER_WORDS: &str = "public transient var const void constructor draw receives";
const ITEM_WORDS: &str = "import const param type enum struct message input event exception interface class server \
                          native test new void";

pub fn complete(workspace: &mut Workspace, request: &CompletionParams, editor: &Editor) -> Option<Vec<CompletionItem>> {
    let cursor = workspace.cursor(&request.text_document_position_params)?;
    let code = Code::of(cursor.analysis.source(cursor.file));
    let word = code.word_at(cursor.offset)?;
    let (statement, _) = statement_before(&code, word.start);
    let before: Vec<&str> = statement.iter().map(|token| token.text).collect();
    let is_number = |token: &str| token.starts_with(|first: char| first.is_ascii_digit());
    let is_triggered = request.context.as_ref().is_some_and(|context| context.trigger_character.is_some());
    match before[..] {
        [.., "import", "std", "."] => return Some(plain(nsl_std::MODULES.iter().map(|(name, _)| *name), Kind::Module)),
        [.., "import"] => return Some(plain(["std"], Kind::Module)),
        [.., "class", _] => return Some(keywords(&["implements"])),
        ["public"] => return Some(keywords(&["var transient"])),
        ["transient"] => return Some(keywords(&["var public"])),
        ["public", "transient"] | ["transient", "public"] => return Some(keywords(&["var"])),
        [.., "class" | "interface" | "struct" | "enum"] | ["for" | "message" | "input" | "event" | "exception"] => {
            return None;
        }
        [.., number, "."] if is_number(number) => return None,
        [.., ".."] if is_triggered => return None,
        _ => {}
    }

    let repaired = repair(workspace, &cursor, &code, word.clone(), PLACEHOLDER, &SUFFIXES);
    let (analysis, at, meaning) = match &repaired {
        Some(Repaired { analysis, word, meaning }) => (analysis, *word, Some(meaning)),
        None => (&*cursor.analysis, Span { file: cursor.file, start: word.start as u32, end: word.end as u32 }, None),
    };
    let scope = Scope::new(analysis, at);
    let last = before.last().copied().unwrap_or_default();
    let is_top_level =
        || code.tokens().take_while(|token| token.start < word.start).map(depth_change).sum::<i64>() <= 0;
    let follows_operand = statement.last().is_some_and(|token| token.ends_operand());
    let (candidates, words): (Candidates, &[&str]) = match meaning {
        Some(Meaning::Unknown(Sought::InOwnObject(owner))) => (scope.of_own_object(owner), &[]),
        Some(Meaning::Unknown(Sought::InType(owner))) => (scope.of_type(owner), &[]),
        Some(Meaning::Unknown(Sought::InValue(owner))) => (scope.of_value(owner), &[]),
        _ if last == "." => return None,
        _ if matches!(last, "var" | "const" | "param") => (scope.types(), &[TYPE_WORDS]),
        Some(Meaning::Unknown(Sought::Type)) | None if !scope.is_in_function() && are_modifiers(&before) => {
            (scope.types(), if is_top_level() { &[ITEM_WORDS, TYPE_WORDS] } else { &[MEMBER_WORDS, TYPE_WORDS] })
        }
        Some(Meaning::Unknown(Sought::Type)) => types_after(&before, analysis, &scope),
        Some(Meaning::Unknown(Sought::InScope)) | None if before.is_empty() => {
            (scope.names(), &[STATEMENT_WORDS, EXPRESSION_WORDS])
        }
        Some(Meaning::Unknown(Sought::InScope)) | None if follows_operand => (scope.names(), &[OPERATOR_WORDS]),
        Some(Meaning::Unknown(Sought::InScope)) | None => (scope.names(), &[EXPRESSION_WORDS]),
        // The word is a name that is being declared, unless a list of variables goes on with another type.
        Some(_) if last == "," && before.contains(&"var") => (scope.types(), &[TYPE_WORDS]),
        Some(_) => return None,
    };
    let mut items = described(candidates, analysis, editor);
    items.extend(keywords(words));
    for (rank, item) in items.iter_mut().enumerate() {
        item.sort_text = Some(format!("{rank:06}"));
    }
    Some(items)
}

fn are_modifiers(before: &[&str]) -> bool {
    before.iter().all(|word| matches!(*word, "public" | "transient" | "server"))
}

fn depth_change(token: Token) -> i64 {
    i64::from(token.text == "{") - i64::from(token.text == "}")
}

/// The types that suit the keyword before them.
fn types_after<'a>(
    before: &[&str],
    analysis: &Analysis,
    scope: &Scope<'a>,
) -> (Candidates<'a>, &'static [&'static str]) {
    type Filter<'f> = dyn Fn(&Type) -> bool + 'f;
    let is_record = |ty: &Type, kinds: &[RecordKind]| matches!(*ty, Type::Record(id) if kinds.contains(&analysis.program().records[id].kind));
    let is_message = |ty: &Type| is_record(ty, &[RecordKind::Message, RecordKind::Input]);
    let (suits, words): (&Filter, &[&str]) = match before {
        [.., "new"] => (&|ty| matches!(ty, Type::Class(_)), &[]),
        [.., "as" | "is"] => (&Type::is_reference, &[]),
        [.., "catch"] => (&|ty| is_record(ty, &[RecordKind::Exception]), &[]),
        ["receive"] => (&is_message, &["all"]),
        ["wait"] => (&is_message, &["timeout"]),
        [] | ["receive" | "receives" | "wait", ..] => (&is_message, &[]),
        _ if before.contains(&"implements") => (&|ty| matches!(ty, Type::Interface(_)), &[]),
        _ => return (scope.types(), &[TYPE_WORDS]),
    };
    let mut types = scope.types();
    types.retain(|(_, meaning)| matches!(analysis.without_aliases(meaning), Meaning::Type(ty) if suits(ty)));
    (types, words)
}

fn described(candidates: Candidates, analysis: &Analysis, editor: &Editor) -> Vec<CompletionItem> {
    let mut seen = BTreeSet::new();
    let item = |(name, meaning): (&str, Meaning)| {
        let description = analysis.describe(name, &meaning)?;
        // A variable never hides a function.
        seen.insert((name.to_owned(), description.parameters.is_some())).then(|| CompletionItem {
            label: name.to_owned(),
            detail: Some(description.declaration()),
            documentation: description.prose("", editor.completion_markdown).map(Documentation::MarkupContent),
            kind: Some(if editor.takes_all_completion_kinds { description.kind } else { oldest(description.kind) }),
            ..CompletionItem::default()
        })
    };
    candidates.into_iter().filter_map(item).collect()
}

/// The nearest kind that every editor knows.
fn oldest(kind: Kind) -> Kind {
    match kind {
        Kind::Struct | Kind::TypeParameter => Kind::Class,
        Kind::Constant | Kind::EnumMember => Kind::Value,
        kind => kind,
    }
}

fn keywords(lists: &[&str]) -> Vec<CompletionItem> {
    plain(lists.iter().flat_map(|list| list.split(' ')), Kind::Keyword)
}

fn plain<'a>(labels: impl IntoIterator<Item = &'a str>, kind: Kind) -> Vec<CompletionItem> {
    let item = |label: &str| CompletionItem { label: label.to_owned(), kind: Some(kind), ..CompletionItem::default() };
    labels.into_iter().map(item).collect()
}
