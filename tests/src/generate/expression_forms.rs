//! Every form of expression, apart from variables and literals.
//!
//! A join that can be stored has one side of bounded size, so that no value grows exponentially.

use super::forms::Group;
use super::model::Abilities;
use super::subjects::Family;

/// Operands that keep loops short and keep most indices and divisors valid: a name, a type and templates.
pub const SHAPES: &[(&str, &str, &[&str])] = &[
    ("small", "int", &["0", "0", "1", "$int & 1"]),
    ("positive", "int", &["1", "2", "3", "($int & 1) + 2"]),
    ("fraction", "float", &["0.5", "1.25", "abs($float % 3) + .25"]),
    ("rarely", "bool", &["$int % 7 == 6", "$bool and $int % 5 == 4"]),
];

const ARITHMETIC: &[&str] = &[
    "T: $T + $T",
    "T: $T - $T",
    "T: $T * $T",
    "T: $T / $T",
    "T: $T % $T",
    "T: -$T",
    "T: abs($T)",
    "T: min($T, $T)",
    "T: max($T, $T)",
    "T: clamp($T, -$positive, $positive)",
    "T: sign($T)",
];

const INTEGERS: &[&str] = &[
    "int: $int / $positive",
    "int: $int << $int",
    "int: $int >> $int",
    "int: $int >>> $int",
    "int: $int & $int",
    "int: $int ^ $int",
    "int: $int | $int",
    "int: ~$int",
    "int: int($float)",
];

const FLOATS: &[&str] = &[
    "float: float($int)",
    "float: $int + $float",
    "float: $float * $int",
    "float: $int / $fraction",
    "float: min($int, $float)",
    "float: floor($float)",
    "float: ceil($float)",
    "float: round($float)",
    "float: sqrt($fraction)",
    "float: lerp($float, $(into float), $(into float))",
    "float: sin($(into float))",
    "float: cos($float)",
    "float: tan($float)",
    "float: asin($float)",
    "float: acos($float)",
    "float: atan($float)",
    "float: atan2($(into float), $float)",
    "float: exp($float)",
    "float: log($fraction)",
    "float: pow($fraction, $(into float))",
    "float: cross($vec2, $vec2)",
    "float: angleTo($vec2, $vec2)",
    "vec2: vec2($(into float), $(into float))",
    "vec2: rotate($vec2, $(into float))",
    "vec3: vec3($(into float), $(into float), $(into float))",
    "vec3: cross($vec3, $vec3)",
];

const VECTORS: &[&str] = &[
    "T: $T + $T",
    "T: $T - $T",
    "T: -$T",
    "T: $T * $(into float)",
    "T: $(into float) * $T",
    "T: $T / $fraction",
    "T: $T / $positive",
    "T: normalize($T)",
    "T: lerp($T, $T, $(into float))",
    "float: len($T)",
    "float: lenSq($T)",
    "float: dot($T, $T)",
    "float: dist($T, $T)",
];

const LOGIC: &[&str] = &[
    "bool: $bool and $bool",
    "bool: $bool && $bool",
    "bool: $bool or $bool",
    "bool: $bool || $bool",
    "bool: not $bool",
    "bool: !$bool",
    "bool: $int < $float",
    "bool: $float == $int",
];

const STRINGS: &[&str] = &[
    "int: len($string)",
    "int: len(str($printable))",
    "int: len($printable + $string)",
    "string: $string.slice($small, $positive)",
    "bool: $string.contains($string)",
    "bool: $string + $string < $string",
    "strings: $string.split($(key string))",
];

const ARRAYS: &[&str] = &[
    "T: [$E, $E]",
    "T: array($positive, $E)",
    "T: $T + [$E]",
    "T: [$E] + $T",
    "T: $T.slice($small, $positive)",
    "int: len($T)",
    "int: len($T + $T)",
    "int: $T.indexOf($(into E))",
    "bool: $T.contains($(into E))",
    "bool: $(place T).remove($(into E))",
    "E: $T[$small]",
    "E: $(place T).pop()",
    "E: $(place T).removeAt($small)",
];

const MAPS: &[&str] = &[
    "int: len($T)",
    "bool: $T.has($(into K))",
    "bool: $(place T).remove($(into K))",
    "bool: $T.keys().contains($K)",
    "E: $T[$(key K)]",
    "E: $T.get($(into K), $(into E))",
    "E: $T.values()[$small]",
];

const ANY_TYPE: &[&str] =
    &["T: $bool ? $T : $T", "T: $(swap T)(inout $(place T), $(into T))", "bool: $T == $T", "bool: $T != $T"];

pub const GROUPS: &[Group] = &[
    Group::new(Family::Number, 2, ARITHMETIC),
    Group::new(Family::Nothing, 1, INTEGERS),
    Group::new(Family::Nothing, 1, FLOATS),
    Group::new(Family::Vector, 1, VECTORS),
    Group::new(Family::Nothing, 2, LOGIC),
    Group::new(Family::Nothing, 1, STRINGS),
    Group::new(Family::Array, 3, ARRAYS),
    Group::new(Family::Map, 2, MAPS),
    Group::new(Family::Any, 5, ANY_TYPE),
    Group::new(Family::Any, 1, &["T: ($T)", "T: $(same T)($(into T))"]),
    Group::new(Family::Ordered, 2, &["bool: $T < $T", "bool: $T <= $T", "bool: $T > $T", "bool: $T >= $T"]),
    Group::new(Family::Scalar, 3, &["string: str($T)", "string: $string + $T", "string: $T + $string"]),
    Group::new(Family::Enum, 1, &["int: int($T)"]),
    Group::new(Family::Record, 10, &["T: $name($arguments)"]),
    Group::new(Family::Part, 4, &["E: $T.$name"]),
    Group::new(Family::Function, 14, &["E: $name($arguments)"]),
    Group::new(Family::OwnMethod, 12, &["E: $name($arguments)", "E: this.$name($arguments)"]),
    Group::new(Family::Class, 10, &["T: new $name($arguments)"]),
    Group::new(Family::PublicField, 6, &["E: $T.$name"]).needing(Abilities::EFFECTS),
    Group::new(Family::PublicMethod, 10, &["E: $T.$name($arguments)"]),
    Group::new(Family::Narrowing, 1, &["bool: $T is $(type E)", "E: $T as $(type E)", "bool: $E == $T"]),
    Group::new(Family::Reference, 1, &["bool: $T != null", "bool: alive($T)", "bool: here($T)"])
        .needing(Abilities::EFFECTS),
    Group::new(
        Family::Nothing,
        2,
        &["int: frame()", "int: rand($positive)", "float: rand($fraction)", "string: region()"],
    )
    .needing(Abilities::TIMING),
];
