use serde_json::json;

use crate::editor::{Editor, list, string};

const DECLARATIONS: &str = "
enum Team { Red, Blue }
message Hit { int damage; vec2 from; }
exception Empty { }
interface Unit { public var vec2 pos; }
server class Bank { var int coins; int balance() { return coins; } int fee() { return 1; } }
class Guard implements Unit {
    const int RANGE = 2;
    /// Where it stands.
    public var vec2 pos;
    var int secret;
    bool near(vec2 at) { return at == pos; }
    void move() { secret++; }
}
";

/// Puts a line in a method, among other statements.
pub fn in_method(line: &str) -> String {
    format!(
        "{DECLARATIONS}class World {{
            var Guard guard;
            void f(Guard[] guards, Team team, map<string, Hit> hits, Bank bank) {{
                {{ var int gone; }}
                var string größe = \"😀\";
                {line}
                var int later = 1;
                print(later);
            }}
        }}"
    )
}

fn labels(editor: &mut Editor, text: &str) -> Vec<String> {
    list(&editor.show("main.nsl", text).ask("completion")).map(|item| string(&item["label"])).collect()
}

#[track_caller]
fn assert_offers(editor: &mut Editor, text: &str, wanted: &str, unwanted: &str) {
    let offered = labels(editor, text);
    let is_offered = |label: &str| offered.iter().any(|it| it == label);
    let is_right = wanted.split(' ').all(is_offered) && !unwanted.split(' ').any(is_offered);
    assert!(is_right, "wanted {wanted} and not {unwanted} in {text}\nbut got {offered:?}");
}

#[test]
fn members_follow_a_dot_however_little_of_the_line_is_there() {
    let mut editor = Editor::with_files(&[]);
    for line in [
        "guard.‸",
        "guard.p‸",
        "guard.‸pos = pos;",
        "print(\"😀\", guard.n‸",
        "print(guard.‸)",
        "if guard.‸",
        "if (len(guards[0].‸ > 1 {\n }",
        "while not guards[len(guards) - 1].‸ {\n yield;\n }",
        "var x = team == Team.Red ? this.guard.‸",
        "var vec2[] all = [vec2(1, 2),\n guard.‸,\n];",
        "for var int i = 0; i < guards[i].‸",
        "for (var int i = 0; i < len(guards[i].‸",
        "for (var int i = 0; i < 1; i += guards[i].‸",
        "for other in guards { other.‸ }",
        "for other in guards { other.‸",
        "switch new Guard().‸",
        "migrate größe with [guards[guard.‸",
        "(previous as Guard).‸ // why",
        "int broken = = guard.‸",
        "guard\n    .‸",
    ] {
        assert_eq!(labels(&mut editor, &in_method(line)), ["pos", "near"], "{line}");
    }
}

#[test]
fn each_kind_of_owner_has_its_members() {
    let mut editor = Editor::with_files(&[]);
    for (line, expected) in [
        ("this.‸", "guard f"),
        ("Team.‸", "Red Blue"),
        ("Guard.‸", "RANGE"),
        ("bank.‸", "fee"),
        ("var x = await guard.‸", "pos near"),
        ("print(await guards[0].n‸", "pos near"),
        ("print(await guard.near(guard.‸", "pos near"),
        ("hits[größe].‸", "damage from"),
        ("normalize(guard.pos * 2).‸", "x y"),
        ("hits.‸", "has get remove clear keys values"),
        ("größe.‸", "slice contains split"),
        ("receive Hit as hit { print(hit.‸ }", "damage from"),
        ("switch team { case ‸ }", "Red Blue"),
        ("switch team {\n case Red { }\n case B‸\n }", "Red Blue"),
        ("var g = new ‸", "Bank Guard World"),
        ("unknown.‸", ""),
        ("print(1.‸", ""),
        ("// guard.‸", ""),
        ("print(\"guard.‸\");", ""),
        ("print(\"guard.‸", ""),
        ("var int ‸", ""),
    ] {
        assert_eq!(labels(&mut editor, &in_method(line)).join(" "), expected, "{line}");
    }
    assert_eq!(labels(&mut editor, "import std.g‸"), ["controls", "geometry", "grid", "path"]);
}

#[test]
fn a_bare_word_gets_what_is_in_scope_and_suits_the_place() {
    let mut editor = Editor::with_files(&[]);
    for (line, wanted, unwanted) in [
        ("‸", "größe guards guard f Team sqrt PI FPS while", "gone later secret control class"),
        ("gr‸", "größe yield", "gone later"),
        ("var int own = 1 + ‸", "größe len true", "own while"),
        ("for i, item in guards { if i > 0 { print(‸ } }", "i item", "later"),
        ("for i in 0..3 { } ‸", "größe", "i"),
        ("wait Hit as hit; try { } catch Empty as e { ‸ }", "hit e", "later"),
        ("var ‸", "Guard vec2 int string", "größe sqrt"),
        ("var int a, ‸", "Guard vec2", "größe"),
        ("var map<int, Gu‸", "Guard", "größe"),
        ("wait ‸", "Hit Ended timeout", "Guard Empty größe"),
        ("receive all H‸", "Hit", "Guard größe"),
        ("try { } catch ‸", "Empty MissingKey Unreachable", "Hit größe"),
        ("mi‸", "migrate await here region", "transfer"),
        ("migrate ‸", "größe region", "while"),
        ("migrate größe ‸", "with", "while"),
        ("migrate größe with ‸", "guards", "while"),
    ] {
        assert_offers(&mut editor, &in_method(line), wanted, unwanted);
    }
    for (text, wanted, unwanted) in [
        ("cl‸", "class message void Guard", "while sqrt public"),
        ("class C { draw {\n ci‸\n} }", "circle camera sqrt", "control"),
        ("class C { void execute() {\n ci‸\n} }", "sqrt rgb", "circle"),
        ("class C {\n pu‸\n}", "public var constructor draw Guard", "while message sqrt"),
        ("class C {\n transient ‸\n}", "var", "while sqrt"),
        ("server class C { void execute() {\n tr‸\n} }", "transfer here", "circle"),
        ("server class C { void execute() {\n wait ‸\n} }", "ClientArrived ClientDeparted", "Guard"),
        ("class C implements ‸", "Unit", "Guard sqrt"),
        ("void f(int a, ‸", "Guard vec2", "sqrt"),
        ("class C { const int N = 1; var int n = ‸ }", "N sqrt", "while"),
        ("test \"t\" { ‸ }", "join control assert", "class"),
        ("import std.grid; void f() { ‸ }", "GridLayout", "_GridEnter"),
    ] {
        assert_offers(&mut editor, &format!("{DECLARATIONS}{text}"), wanted, unwanted);
    }
}

#[test]
fn an_item_has_its_declaration_and_comment() {
    let mut editor = Editor::showing(&in_method("guard.‸"));
    let item = &editor.ask("completion")[0];
    assert_eq!((&item["detail"], &item["kind"]), (&json!("public var vec2 Guard.pos"), &json!(5)));
    assert_eq!(item["documentation"]["value"], "Where it stands.");
}

#[test]
fn the_dots_of_a_range_ask_for_nothing() {
    let typed_dot = json!({ "context": { "triggerKind": 2, "triggerCharacter": "." } });
    assert!(Editor::showing(&in_method("for i in 0..‸")).ask_with("completion", typed_dot).unwrap().is_null());
}
