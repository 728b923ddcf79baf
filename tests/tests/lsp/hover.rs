use crate::editor::{Editor, excerpt, string};

const PROGRAM: &str = r#"
import std.grid;
/// Steps in order.
type Path = vec2[];
enum Team { /** no docs */ Red, Blue }
input Steer { vec2 to; int force = 1; }
interface Vault { int secret(); }
/// Keeps things.
server class Bank implements Vault {
    /// In coins.
    public var int größe = 3;
    var int hidden;
    const LIMIT = 2 * 4;
    /// Never negative.
    /// Costs nothing.
    int size() { return größe; }
    int secret() { return hidden; }
    void grow(inout Path path, int by) { größe += by; path.push(vec2(0, sqrt(PI))); }
    void rest() { pause(); }
    void execute() { wait Steer as steer; var ratio = len("😀") + steer.to.x; print(ratio, FPS, LIMIT, Team.Red); }
}
class Scout {
    transient var vec2[] trail;
    void leave(Bank bank) { if here(bank) { migrate "north"; } }
    int ask(Bank bank) { return await bank.size(); }
    void mark() { circle(trail[0], 1, 0); }
    draw { mark(); }
}
void pause() { yield; }
int ask(GridLayout layout) { return layout.cellSize; }
"#;

#[test]
fn it_shows_the_declaration_the_inferred_effects_and_the_comment() {
    let mut editor = Editor::showing(PROGRAM);
    for (place, declaration, prose) in [
        ("int si‸ze", "int Bank.size()", "read-only\n\nNever negative.\nCosts nothing."),
        ("‸secret() {", "int Bank.secret()", "read-only, server-only"),
        ("‸secret();", "int Vault.secret()", "read-only, server-only"),
        ("‸grow", "void Bank.grow(inout vec2[] path, int by)", "changes its object"),
        ("rest‸()", "void Bank.rest()", "suspends"),
        ("‸pause();", "void pause()", "suspends"),
        ("return grö‸ße", "public var int Bank.größe = 3", "In coins."),
        ("‸Bank", "server class Bank implements Vault", "Keeps things."),
        ("inout ‸Path", "type Path = vec2[]", "Steps in order."),
        ("wait ‸Steer", "input Steer { vec2 to; int force = 1; }", ""),
        ("print(‸ratio", "var float ratio", ""),
        ("‸steer.to", "const Steer steer", ""),
        ("to.‸x", "float vec2.x", ""),
        (", ‸LIMIT", "const int Bank.LIMIT = 2 * 4", ""),
        ("‸FPS", "param int FPS = 30", ""),
        ("‸Team.Red", "enum Team { Red, Blue }", ""),
        ("Team.‸Red", "Team.Red", ""),
        ("(‸trail", "transient var vec2[] Scout.trail", ""),
        ("‸leave", "void Scout.leave(Bank bank)", "suspends"),
        ("‸ask(Bank", "int Scout.ask(Bank bank)", "suspends"),
        ("bank.‸size", "int Bank.size()", "read-only\n\nNever negative.\nCosts nothing."),
        ("‸here", "bool here(object target)", "Whether the object is alive in this region."),
        ("{ ‸mark", "void Scout.mark()", "read-only, draws"),
        ("‸push", "void push(vec2 element)", "Adds an element at the end."),
        ("‸PI", "const float PI", "Half a turn, in radians."),
    ] {
        let hover = editor.go_to("main.nsl", place).ask("hover");
        assert_eq!(
            string(&hover["contents"]["value"]),
            format!("```nsl\n{declaration}\n```\n\n{prose}").trim(),
            "{place}"
        );
    }
    let hover = editor.go_to("main.nsl", "‸cellSize").ask("hover");
    assert!(string(&hover["contents"]["value"]).contains("float GridLayout.cellSize\n```\n\nThe side of a cell."));
}

#[test]
fn it_marks_the_name_and_is_silent_elsewhere() {
    let mut editor = Editor::showing(PROGRAM);
    assert_eq!(excerpt(PROGRAM, &editor.go_to("main.nsl", "+ st‸eer").ask("hover")["range"]), "steer");
    for place in ["Keeps ‸things", "ret‸urn", "\"‸😀"] {
        assert!(editor.go_to("main.nsl", place).ask("hover").is_null(), "{place}");
    }
}
