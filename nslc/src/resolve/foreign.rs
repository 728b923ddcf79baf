//! What to write for the types, functions and members of other languages and of game engines.

use crate::program::Type;
use crate::syntax::{foreign_word, type_in_nsl};

pub(crate) const COLORS: &str = "a colour is an `int`: write `0xff8800`, or `rgb(1, 0.5, 0)`";

/// What to write for a type of another language.
pub(super) fn foreign_type(name: &str) -> Option<String> {
    if let Some(own) = type_in_nsl(name) {
        return Some(format!("write `{own}`"));
    }
    let advice = match name {
        "List" | "ArrayList" | "Array" | "array" | "Vec" | "list" => "an array is written as in `int[]`",
        "Map" | "HashMap" | "Dictionary" | "dict" | "map" => "a map is written as in `map<string, int>`",
        "Exception" | "RuntimeException" | "Throwable" => {
            "declare your own, as in `exception OutOfAmmo { }`; a `catch { … }` without a type takes them all"
        }
        "Color" | "Color32" => COLORS,
        "Object" | "GameObject" | "Node" | "Node2D" | "Node3D" => "a reference to any object is an `object`",
        _ => foreign_word(name)?,
    };
    Some(advice.to_owned())
}

/// What to write for a function or a value of another language.
pub(super) fn foreign_name(name: &str) -> Option<&'static str> {
    Some(match name {
        "self" => "write a field's bare name, or `previous` for a reference to this object",
        "nil" | "None" | "NULL" | "nullptr" | "undefined" => "write `null`",
        "True" => "write `true`",
        "False" => "write `false`",
        "Math" | "Mathf" | "math" => "mathematical functions stand alone, as in `sqrt(x)`",
        "System" | "Console" | "console" | "Debug" | "println" | "printf" | "puts" => "`print(…)` writes a line",
        "super" | "base" => "classes do not inherit; put shared code in a function outside them",
        "random" | "Random" | "randi" | "randf" => "`rand(n)` draws a number below `n`",
        "length" | "size" | "count" | "sizeof" => "`len(x)` is the length of an array, a map, a string or a vector",
        "distance" => "write `dist(a, b)`",
        "String" | "string" | "toString" => "`str(x)` turns any value into text",
        "Vector2" => "write `vec2(x, y)`",
        "Vector3" => "write `vec3(x, y, z)`",
        "sleep" | "Thread" | "Task" | "WaitForSeconds" => {
            "`yield k;` sleeps for `k` frames, and `yield FPS;` for a second"
        }
        "get_tree" => "there is no scene tree: keep references in fields, and sleep for a second with `yield FPS;`",
        "get_node" | "GetNode" | "GetComponent" | "GameObject" => {
            "objects are not looked up: keep what `new` gives in a field, or pass it to a constructor"
        }
        "queue_free" | "Destroy" | "destroy" | "free" | "exit" => {
            "an object ends itself with `quit;`; to end another, `send` it a message that asks it to"
        }
        "Instantiate" | "instantiate" | "spawn" | "add_child" => "`new Archer(…)` creates an object and starts it",
        "gameObject" => "`previous` is a reference to this object",
        "transform" => "an object has only the fields that it declares, such as `public var vec2 position;`",
        "Input" | "Keyboard" | "KeyCode" | "KeyEvent" => {
            "a player's keys arrive as messages: `import std.controls;`, and `receive` its `Arrows` or `KeyDown`"
        }
        "pointer" | "mouse" | "mouseX" | "mouseY" | "mousePosition" => {
            "the pointer arrives as messages: `import std.controls;`, and `receive` its `PointerMove` or `PointerDown`"
        }
        "Color" | "Colors" => COLORS,
        "Graphics" | "Gizmos" | "GUI" | "drawCircle" | "drawLine" | "drawRect" | "drawString" | "fillOval"
        | "fillRect" | "draw_circle" | "draw_line" | "draw_polygon" | "draw_rect" | "draw_string" => {
            "in a class's `draw { … }` block, call `circle`, `rect`, `line`, `polygon` or `text`"
        }
        "emit_signal" => "`send(target, Died());` tells another object, and `emit Died();` tells the host",
        "deg_to_rad" | "radians" => "write `degrees * PI / 180`",
        "Integer" | "Double" => "`int(x)` and `float(x)` convert numbers, and `str(x)` gives text; nothing parses text",
        "range" => "a loop over a range is written `for i in 0..n { }`",
        "delta" | "deltaTime" | "Time" => "every frame lasts `1.0 / FPS` seconds",
        _ => return None,
    })
}

/// What to write for a function of another language that is a method of a collection here.
pub(super) fn function_as_method(name: &str) -> Option<String> {
    let call = match name {
        "pop" | "clear" | "sort" | "reverse" | "shuffle" => format!("items.{name}()"),
        "push" | "remove" | "contains" | "indexOf" => format!("items.{name}(x)"),
        "append" => "items.push(x)".to_owned(),
        "insert" => "items.insert(i, x)".to_owned(),
        "removeAt" => "items.removeAt(i)".to_owned(),
        "slice" => "items.slice(from, to)".to_owned(),
        "keys" | "values" => format!("table.{name}()"),
        "has" => "table.has(key)".to_owned(),
        "split" => "words.split(separator)".to_owned(),
        _ => return None,
    };
    Some(format!("call it as a method: `{call}`"))
}

/// What to write for a field or method that a built-in type has in another language.
pub(super) fn foreign_member(owner: &Type, name: &str) -> Option<String> {
    let is_collection = matches!(owner, Type::Array(_) | Type::Map(..) | Type::String);
    let is_vector = matches!(owner, Type::Vec2 | Type::Vec3);
    let advice = match (owner, name.to_lowercase().replace('_', "").as_str()) {
        (Type::Object, _) => "an `object` shows nothing of itself: cast it first, as in `(r as Unit).health`",
        (_, "length" | "size" | "count" | "len" | "magnitude") if is_collection || is_vector => "write `len(x)`",
        (_, "isempty" | "empty") if is_collection => "write `len(x) == 0`",
        (_, "normalize" | "normalized") if is_vector => "write `normalize(v)`",
        (_, "distance" | "distanceto" | "dist") if is_vector => "write `dist(a, b)`",
        (_, "dot" | "cross" | "lerp" | "rotate") if is_vector => return Some(format!("write `{name}(v, …)`")),
        (Type::Array(_), "add" | "append" | "pushback") => "write `push`",
        (Type::Array(_), "get" | "set" | "at") => "write `a[i]`",
        (Type::Array(_), "first" | "front") => "write `a[0]`",
        (Type::Array(_), "last" | "back" | "peek") => "write `a[len(a) - 1]`",
        (Type::Array(_), "shift" | "popfront") => "write `removeAt(0)`",
        (Type::Array(_), "addall" | "extend" | "concat") => "write `a += b;`",
        (Type::Array(_), "join") => "add the elements to a string in a `for`; `str(a)` gives `[1, 2]`",
        (Type::Array(_), "find") => "write `indexOf`",
        (_, "zero") if is_vector => "write `vec2(0, 0)` or `vec3(0, 0, 0)`",
        (Type::Class(_) | Type::Interface(_), "send" | "sendmessage") => "write `send(target, Hit(4));`",
        (Type::Class(_) | Type::Interface(_), "queuefree" | "free") => {
            "an object ends itself with `quit;`: `send` it a message that asks it to"
        }
        (Type::Class(_) | Type::Interface(_), "alive" | "isalive") => "write `alive(r)`",
        (Type::Class(_) | Type::Interface(_), "here" | "ishere") => "write `here(r)`",
        (Type::Array(_), "has" | "includes") => "write `contains`",
        (Type::Map(..), "put" | "set" | "add" | "insert") => "write `m[key] = value;`",
        (Type::Map(..), "contains" | "containskey" | "haskey") => "write `has`",
        (Type::Map(..) | Type::Array(_), "erase" | "delete") => "write `remove`",
        (Type::String, "substring" | "substr" | "charat") => "write `slice(from, to)`",
        (_, "tostring") => "write `str(x)`",
        (_, "equals") => "write `a == b`",
        _ => return None,
    };
    Some(advice.to_owned())
}
