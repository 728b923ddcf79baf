//! What to tell about the built-in names. `number` is `int` or `float`, and `vector` is `vec2` or `vec3`.

use crate::program::{Program, Type};

/// A declaration as NSL would write it, and what it does.
pub type Entry = (&'static str, &'static str);

pub const NUMBERS: &[Entry] = &[
    ("const float PI", "Half a turn, in radians."),
    ("const float HALF_PI", "A quarter of a turn, in radians."),
    ("const float TWO_PI", "A whole turn, in radians."),
];

pub const FUNCTIONS: &[Entry] = &[
    ("number abs(number x)", "`x` without its sign."),
    ("number min(number a, number b)", "The lesser of the two."),
    ("number max(number a, number b)", "The greater of the two."),
    ("number clamp(number x, number lo, number hi)", "`x`, kept from `lo` to `hi`. Raises `BadArgument` if `lo > hi`."),
    ("number sign(number x)", "-1, 0 or 1."),
    ("float floor(float x)", "Rounds down."),
    ("float ceil(float x)", "Rounds up."),
    ("float round(float x)", "Rounds to the nearest whole number, and a half away from zero."),
    ("float sqrt(float x)", "The square root, rounded down. Raises `BadArgument` below zero."),
    ("T lerp(T a, T b, float t)", "`a + (b - a) * t`, for floats or vectors."),
    ("float sin(float angle)", "The sine of an angle in radians."),
    ("float cos(float angle)", "The cosine of an angle in radians."),
    ("float tan(float angle)", "The tangent of an angle in radians."),
    ("float asin(float x)", "The angle whose sine is `x`, which is first clamped to [-1, 1]."),
    ("float acos(float x)", "The angle whose cosine is `x`, which is first clamped to [-1, 1]."),
    ("float atan(float x)", "The angle whose tangent is `x`."),
    ("float atan2(float y, float x)", "The angle of the direction `(x, y)`, or 0 for `(0, 0)`."),
    ("float exp(float x)", "e to the power of `x`."),
    ("float log(float x)", "The natural logarithm. Raises `BadArgument` unless `x` is positive."),
    ("float pow(float base, float exponent)", "`base` to the power of `exponent`."),
    ("number len(T value)", "The `float` length of a vector, or the `int` size of an array, a map or a string."),
    ("float lenSq(vector v)", "`dot(v, v)`. It saturates beyond a length of 46,340."),
    ("float dot(vector a, vector b)", "The dot product."),
    ("float dist(vector a, vector b)", "`len(a - b)`."),
    ("T cross(vector a, vector b)", "The cross product: a `vec3` for two `vec3`, and a `float` for two `vec2`."),
    ("vector normalize(vector v)", "`v / len(v)`, or zero for zero."),
    ("vec2 rotate(vec2 v, float angle)", "`v`, turned by an angle in radians."),
    ("float angleTo(vec2 from, vec2 to)", "The angle of the direction from one point to the other."),
    ("T[] array(int count, T element)", "An array of `count` copies of `element`."),
    ("string str(T value)", "The value as `print` writes it."),
    ("int frame()", "The number of the present frame."),
    ("string region()", "The name of the running object's region."),
    ("bool alive(object target)", "True up to and including the frame in which the object ends; false for `null`."),
    ("bool here(object target)", "Whether the object is alive in this region."),
    ("void watch(object target)", "Asks for one `Ended` message, in the frame after the object ends."),
    ("number rand(number limit)", "A number from 0 up to but not including `limit`, from this object's own stream."),
    (
        "void send(object receiver, M message)",
        "Puts a message in the receiver's mailbox at the start of the next frame.",
    ),
    ("void print(T… values)", "Writes one line, with a space between the values."),
    ("int rgb(float red, float green, float blue)", "A colour, from parts between 0 and 1."),
    ("int hsv(float hue, float saturation, float value)", "A colour. The hue goes round once from 0 to 1."),
    ("int fade(int color, float opacity)", "The colour, with its opacity multiplied by a number from 0 to 1."),
];

pub const DRAW_FUNCTIONS: &[Entry] = &[
    (
        "void circle(vec2 center, float radius, int color, float stroke)",
        "Draws a disc, or with a `stroke` its outline.",
    ),
    (
        "void rect(vec2 corner, vec2 size, int color, float stroke)",
        "Draws a rectangle from its top left corner, or with a `stroke` its outline.",
    ),
    ("void line(vec2 from, vec2 to, int color, float stroke)", "Draws a line. Without a `stroke` it is a pixel wide."),
    ("void polygon(vec2[] points, int color, float stroke)", "Draws a polygon, or with a `stroke` its outline."),
    (
        "void text(vec2 at, T value, float size, int color, float align)",
        "Draws a line of text. It is centred, unless `align` puts its left end (0) or its right end (1) at that place.",
    ),
    ("void layer(int number)", "Puts this object's further shapes over those of lower layers. It starts in layer 0."),
    (
        "void screen(vec2 anchor)",
        "Puts this object's further shapes on the window, in pixels from an anchor between `(0, 0)` and `(1, 1)`.",
    ),
    ("void camera(vec2 center, vec2 size)", "Shows at least this rectangle of the world."),
    ("void background(int color)", "Sets the colour behind all shapes."),
    ("client viewer()", "The player who is looking, or `null`."),
    (
        "bool controlled(object target)",
        "Whether the player who is looking controls the object: without an argument, the one that is being drawn.",
    ),
    ("bool visible(object target)", "Whether the object is alive and in the viewer's view, so that it can be read."),
];

pub const SERVER_FUNCTIONS: &[Entry] = &[
    ("void control(client player, object target)", "Lets the player send inputs to the object, from the next frame."),
    ("void release(client player, object target)", "Ends the player's control of the object, from the next frame."),
    ("void show(client player, object target)", "Adds the object to the player's view, from the next frame."),
    ("void hide(client player, object target)", "Takes the object from the player's view, from the next frame."),
    ("void view(client player, object[] objects)", "Replaces the player's view, from the next frame."),
    ("void viewAll(client player)", "Shows the player everything but server objects, now and later, until `view`."),
    ("void transfer(client player, string region)", "Moves the player to another region."),
    ("void kick(client player, string reason)", "Disconnects the player. `ClientLeft` follows."),
];

pub const TEST_FUNCTIONS: &[Entry] = &[
    ("client join(string name)", "In a test, connects a player in the next frame."),
    ("void submit(client player, I input)", "In a test, sends the player's input in the next frame."),
    ("void leave(client player)", "In a test, disconnects the player in the next frame."),
];

const ARRAY_METHODS: &[Entry] = &[
    ("void push($V element)", "Adds an element at the end."),
    ("$V pop()", "Removes the last element and returns it. Raises `IndexOutOfBounds` if there is none."),
    ("void insert(int index, $V element)", "Adds an element before the one at `index`."),
    ("$V removeAt(int index)", "Removes the element at `index` and returns it."),
    ("bool remove($V element)", "Removes the first match, keeps the order, and says whether there was one."),
    ("void clear()", "Removes every element."),
    ("void sort()", "Sorts the elements in place, least first."),
    ("void reverse()", "Reverses the elements in place."),
    ("void shuffle()", "Puts the elements in a random order, in place."),
    ("bool contains($V element)", "Whether any element equals this one."),
    ("int indexOf($V element)", "The index of the first match, or -1."),
    ("$V[] slice(int from, int to)", "The elements from `from` up to but not including `to`."),
];

const MAP_METHODS: &[Entry] = &[
    ("bool has($K key)", "Whether the map has this key."),
    ("$V get($K key, $V fallback)", "The key's value, or `fallback` if the key is absent."),
    ("bool remove($K key)", "Removes the key, and says whether it was there."),
    ("void clear()", "Removes every entry."),
    ("$K[] keys()", "The keys, in order."),
    ("$V[] values()", "The values, in the order of their keys."),
];

const STRING_METHODS: &[Entry] = &[
    ("string slice(int from, int to)", "The code points from `from` up to but not including `to`."),
    ("bool contains(string part)", "Whether `part` occurs in the text."),
    ("string[] split(string separator)", "The pieces between the separators. Raises `BadArgument` for an empty one."),
];

pub fn globals() -> impl Iterator<Item = &'static Entry> {
    [NUMBERS, FUNCTIONS, DRAW_FUNCTIONS, SERVER_FUNCTIONS, TEST_FUNCTIONS].into_iter().flatten()
}

pub fn methods(owner: &Type) -> &'static [Entry] {
    match owner {
        Type::Array(_) => ARRAY_METHODS,
        Type::Map(..) => MAP_METHODS,
        Type::String => STRING_METHODS,
        _ => &[],
    }
}

/// Puts the types of `owner`'s keys and values into a piece of a method's declaration.
pub fn specialise(piece: &str, owner: &Type, program: &Program) -> String {
    match owner {
        Type::Array(element) => piece.replace("$V", &program.describe(element)),
        Type::Map(key, value) => piece.replace("$K", &program.describe(key)).replace("$V", &program.describe(value)),
        _ => piece.to_owned(),
    }
}

/// What stands before a declaration's parentheses, and its parameters if it has parentheses.
pub fn split(declaration: &str) -> (&str, Option<Vec<&str>>) {
    match declaration.trim_end_matches(')').split_once('(') {
        Some((head, list)) => (head, Some(list.split_terminator(", ").collect())),
        None => (declaration, None),
    }
}

pub fn name(entry: &Entry) -> &'static str {
    split(entry.0).0.rsplit(' ').next().unwrap_or_default()
}

pub fn type_docs(ty: &Type) -> &'static str {
    match ty {
        Type::Int => "A 64-bit integer, which wraps on overflow. `int(x)` rounds a `float` toward zero.",
        Type::Float => "Fixed point, with 32 integer and 32 fraction bits. It saturates on overflow.",
        Type::Vec2 => "A vector of the floats `x` and `y`.",
        Type::Vec3 => "A vector of the floats `x`, `y` and `z`.",
        Type::Object => "A reference to an object of any class.",
        Type::Client => "A player's account. Two are equal if their names are.",
        _ => "",
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::testing::error_codes;

    #[test]
    fn every_built_in_function_is_described() {
        let described: Vec<_> = globals().map(name).collect();
        let missing: Vec<_> = crate::resolve::function_names().filter(|name| !described.contains(name)).collect();
        assert_eq!(missing, [""; 0]);
    }

    #[test]
    fn each_description_names_something_that_takes_that_many_arguments() {
        let owners = [("a.", ARRAY_METHODS), ("m.", MAP_METHODS), ("s.", STRING_METHODS)];
        let functions = [("", FUNCTIONS), ("", DRAW_FUNCTIONS), ("", SERVER_FUNCTIONS), ("", TEST_FUNCTIONS)];
        for (owner, entries) in owners.into_iter().chain(functions) {
            for entry in entries {
                let arguments = vec!["1"; split(entry.0).1.unwrap().len()].join(", ");
                let call = format!("{owner}{}({arguments});", name(entry));
                let codes = error_codes(&format!("test \"t\" {{ var int[] a, map<int, int> m, string s; {call} }}"));
                assert!(!codes.iter().any(|code| *code == "E0324" || *code < "E03"), "{call}: {codes:?}");
            }
        }
    }
}
