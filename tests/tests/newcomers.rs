//! Mistakes of the first hour, out of habit from Java, C# or GDScript. The first message says what to write instead.

use std::path::Path;

use nsl_tests::{Run, Scratch};
use nslc::check::check;
use nslc::source::MemoryLoader;

/// Each line is a test: the wrong program, and words that the hint of its first diagnostic must have.
macro_rules! mistakes {
    ($($name:ident: $source:expr => $advice:literal;)*) => {
        $(
            #[test]
            fn $name() {
                assert_advice(&$source, $advice);
            }
        )*
    };
}

#[track_caller]
fn assert_advice(source: &str, advice: &str) {
    let diagnostics = check(Path::new("a.nsl"), &MemoryLoader::default().with("a.nsl", source)).unwrap().diagnostics;
    let hint = diagnostics.first().and_then(|first| first.hint.as_deref());
    assert!(hint.is_some_and(|hint| hint.contains(advice)), "{source}\n{diagnostics:#?}");
}

fn member(text: &str) -> String {
    format!("class Unit {{\n    {text}\n}}\nnew Unit();\n")
}

fn statement(text: &str) -> String {
    member(&format!("void execute() {{\n        {text}\n    }}"))
}

mistakes! {
    draw_as_method: member("void draw() { circle(vec2(0, 0), 1, 0); }") => "`draw { … }`";
    draw_in_execute: statement("circle(vec2(0, 0), 1, 0);") => "`draw { … }`";
    draw_without_result: member("draw() { circle(vec2(0, 0), 1, 0); }") => "`draw { … }`";
    draw_as_statement: statement("draw { circle(vec2(0, 0), 1, 0); }") => "`draw { … }`";
    colour_by_name: member("draw { circle(vec2(0, 0), 1, \"red\"); }") => "`0xff8800`";
    colour_with_hash: member("draw { circle(vec2(0, 0), 1, #ff0000); }") => "`0xff0000`";
    colour_as_class: member("draw { circle(vec2(0, 0), 1, Color.RED); }") => "`0xff8800`";
    text_before_place: member("draw { text(\"hi\", vec2(0, 0), 1, 0); }") => "`text(at, value, size, color)`";
    keys_without_import: statement("wait KeyDown;") => "`import std.controls;`";
    await_a_field: member("public var int hp; void ask(Unit u) { print(await u.hp); }") => "a method that returns";
    await_a_time: statement("await 5;") => "`yield 10;`";
    migrate_to: statement("migrate to \"north\";") => "`migrate \"north\";`";
    migrate_as_function: statement("migrate(previous, \"north\");") => "`migrate \"north\";`";
    migrate_as_method: statement("previous.migrate(\"north\");") => "`migrate \"north\";`";
    here_as_field: statement("print(previous.here);") => "`here(r)`";
    transient_local: statement("transient var int x;") => "beside its methods";
    modifier_after_var: member("var transient int x;") => "`transient var`";
    no_var: statement("int x = 1; print(x);") => "`var int x`";
    no_semicolon: statement("print(1)\n        print(2);") => "`;`";
    no_closing_brace: member("void execute() {\n        print(1);") => "`}`";
    no_braces: statement("if (frame() > 1) print(1);") => "`{ … }`";
    assignment_as_condition: statement("var x = 1; if x = 1 { }") => "`==`";
    global_variable: "var int score = 0;" => "a field of a class";
    changing_another_object: member("public var int hp; void hit(Unit other) { other.hp -= 1; }") => "`send`";
    setter_of_another_object: member("var int hp; void hurt() { hp--; } void hit(Unit u) { u.hurt(); }") => "a message";
    loop_without_yield: statement("while (true) { print(frame()); }") => "`yield;`";
    polling_without_yield: statement("const target = new Unit(); while alive(target) { }") => "`yield;`";
    this_as_a_reference: statement("print(this);") => "`previous`";
    send_as_a_method: member("void call(Unit other) { other.send(1); }") => "`send(target, Hit(4));`";
    yield_in_seconds: statement("yield 0.5;") => "`FPS / 2`";
    null_string: statement("var string name = null; print(name);") => "`\"\"`";
    random_range: statement("print(rand(1, 6));") => "`low + rand(high - low)`";

    java_extends: "class Unit { } class Archer extends Unit { }" => "`implements`";
    java_super: statement("super.execute();") => "a function outside";
    java_main: "void main() { print(1); }" => "`new World();`";
    java_println: statement("System.out.println(1);") => "`print(…)`";
    java_constructor: member("Unit(int hp) { }") => "`constructor(…)`";
    java_private: member("private int hp;") => "remove it";
    java_static_final: member("static final int MOST = 3;") => "`const`";
    java_final_local: statement("final int x = 1;") => "`const`";
    java_double: statement("double x = 1;") => "`var float x`";
    java_long_literal: statement("print(10L);") => "leave out the suffix";
    java_for_each: statement("for (int n : [1]) { }") => "`for item in items";
    java_new_array: statement("var int[] a = new int[3];") => "`array(count, value)`";
    java_case: statement("switch (1) { case 1: print(1); break; }") => "`case 1 { … }`";
    java_catch: statement("try { } catch (Exception e) { }") => "`catch OutOfAmmo as e";
    java_throw: statement("throw new Exception(\"no\");") => "`exception OutOfAmmo { }`";
    java_cast: statement("var object any; var unit = (Unit) any;") => "`r as Archer`";
    java_lambda: statement("var a = [1]; a.sort((x, y) -> x - y);") => "write a loop";
    java_sleep: statement("Thread.sleep(100);") => "`yield k;`";
    java_overload: member("void f(int a) { } void f(float a) { }") => "a name of its own";

    csharp_base_class: "class Archer : MonoBehaviour { }" => "`implements`";
    csharp_update: member("void Update() { print(1); }") => "`void execute() { loop {";
    csharp_property: member("public int Hp { get; set; }") => "`public var int health;`";
    csharp_attribute: member("[SerializeField] var int hp;") => "`param`";
    csharp_list: statement("List<int> items = new List<int>();") => "`int[]`";
    csharp_count: statement("print([1].Count);") => "`len(x)`";
    csharp_foreach: statement("foreach (var n in [1]) { }") => "`for item in items";
    csharp_interpolation: statement("print($\"{frame()}\");") => "with `+`";
    csharp_yield_return: statement("yield return new WaitForSeconds(1);") => "`yield FPS;`";
    csharp_nullable: statement("var int? x;") => "remove the `?`";
    csharp_pattern: statement("var object any; if any is Unit unit { }") => "`const archer = r as Archer;`";
    csharp_new_vector: statement("print(new vec2(1, 2));") => "`vec2(…)`";
    csharp_destroy: statement("Destroy(gameObject);") => "`quit;`";
    csharp_input: statement("print(Input.GetKey(1));") => "`import std.controls;`";

    gdscript_func: member("func _ready():\n        print(1)") => "`void move(int steps) { … }`";
    gdscript_func_with_braces: member("func jump() { }") => "`void move(int steps) { … }`";
    gdscript_process: member("void _process(float delta) { print(delta); }") => "`void execute() { loop {";
    gdscript_class_name: "class_name Player" => "`class Player { … }`";
    gdscript_signal: "signal died" => "`message Died { }`";
    gdscript_type_after_name: statement("var x: int = 1;") => "`var int count`";
    gdscript_comment: statement("# jump") => "`//`";
    gdscript_elif: statement("if true { } elif false { }") => "`else if`";
    gdscript_range: statement("for i in range(3) { }") => "`for i in 0..n";
    gdscript_new: statement("var unit = Unit.new();") => "`new Archer(…)`";
    gdscript_self: statement("print(self);") => "`previous`";
    gdscript_format: statement("print(\"hp %d\" % 3);") => "with `+`";
    gdscript_queue_free: statement("queue_free();") => "`quit;`";
    gdscript_draw: member("void _draw() { }") => "`draw { … }`";
    gdscript_draw_circle: member("draw { draw_circle(vec2(0, 0), 1, 0); }") => "`circle`";
    gdscript_node_path: statement("print($Sprite);") => "in a field";
}

/// Such a file is also a sound library, so only running it is a mistake.
#[test]
fn no_first_object() {
    let scratch = Scratch::new();
    scratch.write("a.nsl", "class World { void execute() { print(1); } }");
    scratch.nslc().args(["run", "a.nsl"]).finish().success().stdout_is("").stderr_has("`new World();`");
    assert!(!scratch.nslc().args(["test", "a.nsl"]).finish().stderr.contains("`new World();`"));
}
