//! Names, strings and comments that are legal in NSL and troublesome in Rust.

use std::collections::BTreeSet;

use fastrand::Rng;

/// Names for anything: Rust's keywords, its prelude and crates, what a compiler might call its own things, names
/// that differ only in case or underscores, and letters that look alike.
const ANYWHERE: &str = "\
    self Self super crate fn let mut impl trait match mod move pub ref static unsafe use where dyn async extern gen \
    abstract become box do final macro override priv typeof unsized virtual union raw macro_rules \
    Some None Ok Err Option Result Vec String Box Default Clone Copy Debug Drop Send Sync Sized From Into Iterator \
    Eq Ord PartialEq Hash Fn ToString std core alloc nsl_runtime nsl_std abi v1 i64 u8 usize f64 char \
    clone drop eq cmp fmt from into hash next iter deref borrow to_string as_ref main format vec matches panic \
    cx world depth resume state rt HERE PROGRAM Program World State Start Done Value Float Array Map Str Vec2 Ref \
    Context Fault Flow Step Class Message Exception Constants Params Frame Object Id Mailbox \
    t0 t1 t2 t3 tmp temp value result error callee args id me own fields constants write read run step start \
    globals Globals generated definition newborn call trap suspended saved0 operand index copy caught mail items \
    end subject target resume_at CLASS CLASSES NUMBER Run Depth Cx Client At Record Data Test initial lit at take \
    clone_from to_owned try_from type_id ne lt partial_cmp \
    _ __ _0 _1 _x _t1 self_ Self_ _self r r_ cx_ cx_1 t1_ state_ crate_ fooBar foo_bar FooBar FOO_BAR foo__bar \
    a а é größe Größe µ μ ı 色 число Δt ﬁn fin ǅ x·y";

/// Further names for what has no place in the global namespace: words that are keywords only in their place, and
/// built-in functions, which a variable never hides in a call.
const VARIABLES_ONLY: &str = "\
    message input event emit param all type test timeout server native with to receives implements public transient \
    exception len dist frame print send min rand alive array x y name";

pub const STRINGS: &[&str] = &[
    r#""a,b""#,
    r#""two words""#,
    r#""""#,
    r#""{} {0} {{ {name:?} %d $x""#,
    r##""q\"# r#\" \\ \\n""##,
    r#""tab\t line\n return\r""#,
    r#""é色\u{1F600}\u{301}""#,
    r#""\u{0}\u{7f}\u{202E}\u{2066}\u{FEFF}\u{2028}""#,
    r#""*/ /* // '""#,
];

/// Each would be a doctest, a lint, an attribute or the end of a comment if it were copied carelessly.
pub const DOC_COMMENTS: &[&str] = &[
    "/// ```\n/// panic!(\"not a doctest\");\n/// ```",
    "/// Text\n///\n///     indented(like, code);",
    "/// */ /* \"] #[deny(warnings)] #[doc = \" \\",
    "/// [broken link] <b>open tag https://example.com {0} {",
    "//// Four slashes\n///! and a bang",
    "///",
    "/// \ttab, 色, \u{202e}turned\u{2066} text and a line\u{2028}separator",
    "/// - a list\n/// with a lazy line\n/// ~~~\n/// an open fence",
    "/* not /* nested */",
];

pub struct Names {
    random: Rng,
    /// Every name given to a declaration other than a local.
    taken: BTreeSet<String>,
    /// Those that locals must leave visible: types and enum members.
    unhidden: BTreeSet<String>,
    /// Every name given to a local.
    locals: BTreeSet<String>,
}

impl Names {
    pub fn new(random: Rng) -> Self {
        Self { random, taken: BTreeSet::new(), unhidden: BTreeSet::new(), locals: BTreeSet::new() }
    }

    /// For a function, a method or a constant.
    pub fn global(&mut self) -> String {
        self.take(&[ANYWHERE])
    }

    pub fn type_name(&mut self) -> String {
        let name = self.global();
        self.unhidden.insert(name.clone());
        name
    }

    pub fn class_field(&mut self) -> String {
        self.take(&[ANYWHERE, VARIABLES_ONLY])
    }

    /// A global name that, where possible, some local has too. Nothing may refer to what it names.
    pub fn decoy(&mut self) -> String {
        let free = |name: &&str| self.locals.contains(*name) && !self.taken.contains(*name);
        let hidden: Vec<&str> = ANYWHERE.split_whitespace().filter(free).collect();
        let pool = self.random.choice(hidden).unwrap_or(ANYWHERE);
        self.take(&[pool])
    }

    /// For a field of a record, which can hide nothing.
    pub fn record_field(&mut self, siblings: &[&str]) -> String {
        draw(&mut self.random, &[ANYWHERE, VARIABLES_ONLY], |name| !siblings.contains(&name))
    }

    /// A name that may be that of a field, a constant or a function.
    pub fn hiding_local(&mut self, free: impl Fn(&str) -> bool) -> String {
        let free = |name: &str| !self.unhidden.contains(name) && free(name);
        let name = draw(&mut self.random, &[ANYWHERE, VARIABLES_ONLY], free);
        self.locals.insert(name.clone());
        name
    }

    /// A name that hides nothing.
    pub fn plain_local(&mut self, free: impl Fn(&str) -> bool) -> String {
        let name = draw(&mut self.random, &[ANYWHERE, VARIABLES_ONLY], |name| !self.taken.contains(name) && free(name));
        self.locals.insert(name.clone());
        name
    }

    fn take(&mut self, pools: &[&str]) -> String {
        let name = draw(&mut self.random, pools, |name| !self.taken.contains(name));
        self.taken.insert(name.clone());
        name
    }
}

/// Numbers the names of the pools once most of them are gone.
fn draw(random: &mut Rng, pools: &[&str], free: impl Fn(&str) -> bool) -> String {
    const PLAIN_ATTEMPTS: usize = 8;
    let words: Vec<&str> = pools.iter().flat_map(|pool| pool.split_whitespace()).collect();
    let mut candidates = (0..).map(|attempt: usize| {
        let word = random.choice(&words).expect("no pool is empty");
        attempt.checked_sub(PLAIN_ATTEMPTS).map_or_else(|| (*word).to_owned(), |number| format!("{word}_{number}"))
    });
    candidates.find(|name| free(name)).expect("the numbers do not run out")
}
