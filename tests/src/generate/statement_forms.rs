//! Every form of statement. No loop runs more than [`MOST_REPEATS`] times.

use super::forms::Group;
use super::model::Abilities;
use super::subjects::Family;

pub const MOST_REPEATS: usize = 3;

const DECLARATIONS: &[&str] = &[
    "var $(type T) $(var T) = $(into T);",
    "var $(var T) = $T;",
    "const $(type T) $(const T) = $(into T);",
    "var int $(var int) = $int, $(var int), $(type T) $(var T), $(var T) = $(into T);",
];

const UPDATES: &[&str] = &[
    "$(place int)++;",
    "$(place int)--;",
    "$(place float) += $int;",
    "$(place string) += $int;",
    "$(place string) += $string.slice(0, $small);",
];

const NUMBER_UPDATES: &[&str] =
    &["$(place T) += $T;", "$(place T) -= $T;", "$(place T) *= $T;", "$(place T) /= $positive;", "$(place T) %= $T;"];

const BIT_UPDATES: &[&str] = &[
    "$(place int) &= $int;",
    "$(place int) |= $int;",
    "$(place int) ^= $int;",
    "$(place int) <<= $int;",
    "$(place int) >>= $int;",
    "$(place int) >>>= $int;",
];

const VECTOR_UPDATES: &[&str] =
    &["$(place T) += $T;", "$(place T) -= $T;", "$(place T) *= $(into float);", "$(place T) /= $fraction;"];

const ARRAYS: &[&str] = &[
    "$(place T)[$small] = $(into E);",
    "$(place T) += [$E];",
    "$(place T).push($(into E));",
    "$(place T).insert($small, $(into E));",
    "var int $counter; for $(bind E) in $T $guarded",
    "var int $counter; for $(bind int), $(bind E) in $T $guarded",
];

const RARE_ARRAYS: &[&str] = &[
    "$(place T).pop();",
    "$(place T).removeAt($int);",
    "$(place T).remove($(into E));",
    "$(place T).clear();",
    "$(place T).sort();",
    "$(place T).reverse();",
];

const MAPS: &[&str] = &[
    "$(place T)[$(into K)] = $(into E);",
    "$(place T)[$(key K)] = $E;",
    "var int $counter; for $(bind K), $(bind E) in $T $guarded",
];

const BRANCHES: &[&str] = &[
    "if $bool $block",
    "if ($bool) $block else $block",
    "if $bool $block else if $bool $block else if $bool $block else $block",
    "switch $int % 3 {\ncase 0, -1 $block\ncase 0x2 $block\ndefault $block\n}",
    "switch $string {\ncase \"a,b\" $block\ncase \"\", \"{}\" $block\n}",
    "switch $int { default $block }",
    "$block",
    "try $block catch $block",
];

const LOOPS: &[&str] = &[
    "var int $counter; while $bool $guarded",
    "var int $counter; while true $guarded",
    "var int $counter; loop $guarded",
    "for $(bind int) in $small..$positive $body",
    "for ($(bind int) in -1..$small) $body",
    "for var int $counter = $small; $counter < $positive; $counter += $positive $body",
    "for (var int $counter = 0; $counter < 2 and $bool; $counter++) $body",
    "var int $counter; for $(place int) = $int; $bool; $(place int)++ $guarded",
];

const ENUM_SWITCHES: &[&str] = &[
    "switch $T {\ncase $(member 2), $(member 0) $block\ncase $(member 1) $block\n}",
    "switch $T {\ncase $(member 1) $block\ndefault $block\n}",
];

const EXCEPTIONS: &[&str] = &[
    "try $block catch $(type T) as $(bind T) $block",
    "try $block catch $(type T) $block catch $(type E) as $(bind E) $block catch $block",
    "try {\nif $bool { throw $T; }\n$block\n} catch $(type T) as $(bind T) $block",
    "try {\ntry { throw $T; } catch $(type E) $block\n} catch $(type T) as $(bind T) $block",
    "if $rarely { throw $T; }",
];

const JUMPS: &[&str] = &[
    "if $bool { break; }",
    "if $bool { continue; }",
    "try {\nif $bool { continue; }\n$block\nbreak;\n} catch $block",
    "switch $small { case 0 { break; } default { continue; } }",
    "if $bool {\nbreak;\n$block\n}",
];

const RECEIVES: &[&str] = &[
    "receive $(type T) as $(bind T) $block",
    "receive $(type T) $block else $block",
    "receive {\n$(type T) as $(bind T) $block\n$(type E) $block\n}",
    "receive {\n$(type T) $block\n$(type E) as $(bind E) $block\n} else $block",
    "var int $counter; receive all $(type T) as $(bind T) $guarded",
    "var int $counter; receive all {\n$(type T) as $(bind T) $guarded\n$(type E) as $(bind E) $guarded\n}",
];

/// The solo's mail is in its mailbox before anything else runs, so that extra suspensions cannot change what it takes.
const SETTLED_WAITS: &[&str] = &[
    "send(previous, $T); yield;",
    "send(previous, $T); yield; wait $(type T) as $(const T);",
    "wait $(type T) timeout $small;",
    "wait timeout $positive;",
];

const WAITS: &[&str] = &[
    "send(previous, $T); wait;",
    "send(previous, $T); wait $mail;",
    "send(previous, $T); wait $(type T) as $(const T);",
    "wait $mail timeout $positive;",
];

pub const GROUPS: &[Group] = &[
    Group::new(Family::Any, 9, DECLARATIONS),
    Group::new(Family::Any, 24, &["$(place T) = $(into T);"]),
    Group::new(Family::Widening, 4, &["var $(type E) $(var E) = $T;"]),
    Group::new(Family::Nothing, 3, UPDATES),
    Group::new(Family::Number, 3, NUMBER_UPDATES),
    Group::new(Family::Nothing, 1, BIT_UPDATES),
    Group::new(Family::Vector, 1, VECTOR_UPDATES),
    Group::new(Family::Array, 6, ARRAYS),
    Group::new(Family::Array, 2, RARE_ARRAYS),
    Group::new(Family::Array, 2, &["$(place T).shuffle();"]).needing(Abilities::TIMING),
    Group::new(Family::Map, 5, MAPS),
    Group::new(Family::Map, 1, &["$(place T).clear();", "$(place T).remove($K);"]),
    Group::new(Family::Nothing, 4, BRANCHES),
    Group::new(Family::Nothing, 3, LOOPS),
    Group::new(Family::Enum, 3, ENUM_SWITCHES),
    Group::new(Family::Exceptions, 3, EXCEPTIONS),
    Group::new(Family::Nothing, 10, JUMPS).needing(Abilities::BREAK),
    Group::new(Family::Returned, 3, &["if $rarely { return $(into T); }", "if $rarely {\nreturn $T;\n$block\n}"]),
    Group::new(Family::NothingReturned, 1, &["if $rarely { return; }"]),
    Group::new(Family::Nothing, 1, &["assert $bool or true;", "assert $bool or $positive > 0, $string;"]),
    Group::new(Family::Function, 12, &["$name($arguments);"]),
    Group::new(Family::OwnMethod, 20, &["$name($arguments);"]),
    Group::new(Family::PublicMethod, 4, &["$T.$name($arguments);"]),
    Group::new(Family::Class, 4, &["new $name($arguments);"]),
    Group::new(Family::Nothing, 16, &["print($printable, $printable);", "print($string + $printable, $variables);"])
        .needing(Abilities::EFFECTS),
    Group::new(
        Family::Nothing,
        10,
        &["print($(tangle bool), $(tangle bool));", "print($(tangle int), $(tangle float));"],
    )
    .needing(Abilities::EFFECTS),
    Group::new(Family::Event, 3, &["emit $T;"]).needing(Abilities::EFFECTS),
    Group::new(Family::Nothing, 16, &["$pause"]).needing(Abilities::SUSPEND),
    Group::new(Family::Nothing, 1, &["yield $positive;"]).needing(Abilities::SUSPEND),
    Group::new(Family::Mail, 3, RECEIVES).needing(Abilities::MAIL),
    Group::new(Family::Message, 2, SETTLED_WAITS).needing(Abilities::MAIL).needing(Abilities::SUSPEND),
    Group::new(Family::Message, 2, WAITS)
        .needing(Abilities::MAIL)
        .needing(Abilities::SUSPEND)
        .needing(Abilities::TIMING),
    Group::new(Family::Delivery, 20, &["send($T, $E);"]).needing(Abilities::TIMING),
    Group::new(Family::Reference, 8, &["watch($T);"]).needing(Abilities::MAIL).needing(Abilities::TIMING),
    Group::new(Family::Nothing, 2, &["if $rarely { quit; }", "assert not $rarely, $string;"])
        .needing(Abilities::MAIL)
        .needing(Abilities::TIMING),
];
