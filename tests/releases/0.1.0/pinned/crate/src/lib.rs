//! The world `keepsake`, compiled from NSL by nslc. To change it, edit the NSL source and build again.

#![recursion_limit = "8192"]
// Names come from the NSL source, and may be in any script.
#![allow(confusable_idents, mixed_script_confusables, uncommon_codepoints)]

::nsl_runtime::abi::require!(
    "0.1.0",
    "this world was compiled by nslc 0.1.0 and needs nsl-runtime 0.1.0 or later: update nsl-runtime, or compile the world with the nslc of the runtime's version"
);

#[allow(unused_imports, unreachable_pub)]
pub use self::{api::*, generated::definition::PROGRAM};

// Names and unused code are the NSL author's, and nslc has warned of them where they stand.
#[allow(
    nonstandard_style,
    unused,
    missing_docs,
    missing_debug_implementations,
    unreachable_pub
)]
#[allow(bindings_with_variant_name, double_negations, unused_comparisons)]
#[allow(
    clippy::all,
    clippy::pedantic,
    clippy::nursery,
    clippy::restriction,
    rustdoc::all
)]
mod generated {
    use ::nsl_runtime::abi::v1::{
        self as rt, Array, At as _, Client, Cx, Depth, Float, Map, Record as _, Ref, Run,
        Str, Vec2, Vec3,
    };

    // keepsake.nsl:11
    /// The enum `Mood`.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
    pub enum Mood {
        #[default]
        Calm,
        Weary,
        Lost,
    }
    rt::enumeration!(Mood, Calm = "Calm", Weary = "Weary", Lost = "Lost");

    // keepsake.nsl:12
    /// The struct `Relic`.
    #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
    pub struct Relic {
        pub name: Str,
        pub age: i64,
        pub size: Vec3,
    }
    rt::record!(Relic, 77, "Relic", name : Str, age : i64, size : Vec3);

    /// Each field has its initialiser, unless only a running world can compute that. Then it is blank.
    impl Default for Relic {
        fn default() -> Self {
            Self {
                name: Default::default(),
                age: 1,
                size: Vec3::new(
                    Float::from_int(1),
                    Float::from_int(0),
                    Float::from_int(0),
                ),
            }
        }
    }

    impl Relic {
        /// Its default in NSL, where fields have their initialisers.
        fn initial(globals: &Globals) -> Self {
            Self {
                name: Str::default(),
                age: Globals::Relic_age,
                size: globals.Relic_size,
            }
        }
    }

    // keepsake.nsl:13
    /// The exception `Astray`.
    #[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
    pub struct Astray {
        pub mood: Mood,
    }
    rt::record!(Astray, 65, "Astray", mood : Mood);

    // keepsake.nsl:14
    /// The message `Gift`.
    #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
    pub struct Gift {
        pub relic: Relic,
        pub notes: Map<Str, Array<i64>>,
        pub from: WalkerRef,
        pub owner: Client,
    }
    rt::record!(
        Gift, 67, "Gift", relic : Relic, notes : Map < Str, Array < i64 > >, from :
        WalkerRef, owner : Client
    );

    /// Each field has its initialiser, unless only a running world can compute that. Then it is blank.
    impl Default for Gift {
        fn default() -> Self {
            Self {
                relic: Default::default(),
                notes: Default::default(),
                from: Default::default(),
                owner: Default::default(),
            }
        }
    }

    impl Gift {
        /// Its default in NSL, where fields have their initialisers.
        fn initial(globals: &Globals) -> Self {
            Self {
                relic: Relic::initial(globals),
                notes: <Map<Str, Array<i64>>>::default(),
                from: Ref::NULL,
                owner: Client::default(),
            }
        }
    }

    // keepsake.nsl:15
    /// The message `Rumour`.
    #[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
    pub struct Rumour {
        pub heard: i64,
    }
    rt::record!(Rumour, 78, "Rumour", heard : i64);

    // keepsake.nsl:16
    /// The input `Pray`.
    #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
    pub struct Pray {
        pub times: i64,
        pub words: Str,
        pub sender: Client,
    }
    rt::record!(Pray, 75, "Pray", times : i64, words : Str; sender);

    /// Each field has its initialiser, unless only a running world can compute that. Then it is blank.
    impl Default for Pray {
        fn default() -> Self {
            Self {
                times: Default::default(),
                words: Default::default(),
                sender: Client::default(),
            }
        }
    }

    impl Pray {
        /// Its default in NSL, where fields have their initialisers.
        fn initial(globals: &Globals) -> Self {
            Self {
                times: 0_i64,
                words: Str::default(),
                sender: globals.Pray_sender.clone(),
            }
        }
    }

    // keepsake.nsl:17
    /// The event `Blessed`.
    #[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
    pub struct Blessed {
        pub who: Client,
        pub times: i64,
    }
    rt::record!(Blessed, 66, "Blessed", who : Client, times : i64);

    // keepsake.nsl:18
    /// The event `Secret`.
    #[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
    pub struct Secret {
        pub number: i64,
    }
    rt::record!(Secret, 79, "Secret", number : i64);

    // keepsake.nsl:20
    pub(crate) fn weigh(
        relics: &Array<Relic>,
        tolls_: &Map<Str, i64>,
        globals: &Globals,
        cx: &mut Cx<'_>,
        depth: Depth,
    ) -> rt::Result<Float> {
        const HERE: &rt::Source = &rt::Source {
            function: "weigh",
            file: "keepsake.nsl",
        };
        let depth = cx.enter(depth).at(HERE, 20)?;
        rt::call_native(|| super::native::declared::weigh(
                relics.clone(),
                tolls_.clone(),
            ))
            .at(HERE, 20)
    }

    // keepsake.nsl:24
    pub enum Walker {}
    pub type WalkerRef = Ref;

    impl Walker {
        pub const CLASSES: &'static [u16] = &[Pilgrim::CLASS];

        #[inline]
        fn pos<'a, 'frame: 'a>(
            target: Ref,
            globals: &'a Globals,
            cx: &mut Cx<'frame>,
        ) -> rt::Read<&'a Vec2> {
            match target.class() {
                Pilgrim::CLASS => Ok(&globals.Pilgrim.read(&target, cx)?.pos),
                _ => Err(rt::Raised::absent(target)),
            }
        }

        fn distance(
            target: Ref,
            globals: &Globals,
            cx: &mut Cx<'_>,
            depth: Depth,
        ) -> rt::Result<i64> {
            match target.class() {
                Pilgrim::CLASS => {
                    globals.Pilgrim.read(&target, cx)?.distance(globals, cx, depth)
                }
                _ => Err(rt::Raised::absent(target).into()),
            }
        }
    }

    // keepsake.nsl:30
    #[derive(Clone, Default)]
    pub struct Shrine {
        pub pos: Vec2,
        pub radius: Float,
        pub gifts: i64,
        resume_at: Shrine_execute,
    }
    rt::data!(Shrine, pos, radius, gifts, resume_at);
    pub type ShrineRef = Ref;

    impl Shrine {
        pub const CLASS: u16 = 3;

        pub(crate) fn new(
            globals: &Globals,
            cx: &mut Cx<'_>,
            depth: Depth,
        ) -> rt::Result<Ref> {
            rt::create(
                cx,
                |newborn: &mut Self, previous, cx| {
                    newborn.constructor(previous, globals, cx, depth)
                },
            )
        }

        fn constructor(
            &mut self,
            previous: Ref,
            globals: &Globals,
            cx: &mut Cx<'_>,
            depth: Depth,
        ) -> rt::Result<()> {
            const HERE: &rt::Source = &rt::Source {
                function: "Shrine.constructor",
                file: "keepsake.nsl",
            };
            let depth = cx.enter(depth).at(HERE, 30)?;
            self.pos = Vec2::new(Float::from_int(5), Float::from_int(5));
            self.radius = Float::from_int(2);
            Ok(())
        }

        // keepsake.nsl:35
        pub(crate) fn giftsAbove(
            &self,
            least: i64,
            globals: &Globals,
            cx: &mut Cx<'_>,
            depth: Depth,
        ) -> rt::Result<i64> {
            const HERE: &rt::Source = &rt::Source {
                function: "Shrine.giftsAbove",
                file: "keepsake.nsl",
            };
            let depth = cx.enter(depth).at(HERE, 35)?;
            if self.gifts < least {
                return Err(rt::Trap::throw(Astray { mood: Mood::Weary }).at(HERE, 36));
            }
            Ok(self.gifts.wrapping_sub(least))
        }

        // keepsake.nsl:40
        pub(crate) fn execute(
            &mut self,
            call: Shrine_execute,
            previous: Ref,
            globals: &Globals,
            cx: &mut Cx<'_>,
            depth: Depth,
        ) -> rt::Result<Run<(), Shrine_execute>> {
            const HERE: &rt::Source = &rt::Source {
                function: "Shrine.execute",
                file: "keepsake.nsl",
            };
            let mut resume: u32 = match call {
                Shrine_execute::Start {} => 0,
                Shrine_execute::Wait42 {} => 1,
            };

            loop {
                if resume == 0 {
                    cx.step().at(HERE, 41)?;
                    if cx.wait(rt::Heed::list(0), Some(7)) {
                        return Ok(Run::Paused(Shrine_execute::Wait42 {}));
                    }
                }
                resume = 0;
                'loop2: loop {
                    let mut mail: rt::Mail = cx
                        .receive(&[Gift::NUMBER, rt::Ended::NUMBER]);
                    if mail.is::<Gift>() {
                        cx.step().at(HERE, 43)?;
                        let gift: Gift = mail.open::<Gift>();
                        self.gifts = self
                            .gifts
                            .wrapping_add(
                                gift.notes.length().wrapping_add(gift.relic.age),
                            );
                        if rt::alive(gift.from, cx) {
                            self.gifts = self
                                .gifts
                                .wrapping_add(
                                    rt::int::rem(
                                            Walker::distance(gift.from, globals, cx, depth)
                                                .at(HERE, 46)?,
                                            2,
                                        )
                                        .at(HERE, 46)?
                                        .wrapping_add(
                                            rt::int::rem(
                                                    Walker::pos(gift.from, globals, cx)
                                                        .at(HERE, 46)?
                                                        .x
                                                        .to_int(),
                                                    2,
                                                )
                                                .at(HERE, 46)?,
                                        ),
                                );
                        }
                        rt::watch(
                                Candle::new(gift.relic.age, globals, cx, depth)
                                    .at(HERE, 47)?,
                                previous,
                                cx,
                            )
                            .at(HERE, 47)?;
                    } else if mail.is::<rt::Ended>() {
                        cx.step().at(HERE, 43)?;
                        let ended: rt::Ended = mail.open::<rt::Ended>();
                        if ended.who.is(&[Candle::CLASS]) {
                            self.gifts = self.gifts.wrapping_add(1);
                        }
                    } else {
                        break 'loop2;
                    }
                }
            }
        }
    }

    /// Where `Shrine.execute` starts or is suspended, and what it holds there.
    #[derive(Clone)]
    pub enum Shrine_execute {
        Start {},
        Wait42 {},
    }
    rt::resume_points!(Shrine_execute, 0 => Start {}, 1 => Wait42 {});

    impl Default for Shrine_execute {
        fn default() -> Self {
            Self::Start {}
        }
    }

    /// What other objects use of a `Shrine`, as it was at the end of the last frame.
    #[derive(Default)]
    pub struct ShrineView {
        pos: Vec2,
        gifts: i64,
    }

    impl ShrineView {
        // keepsake.nsl:35
        pub(crate) fn giftsAbove(
            &self,
            least: i64,
            globals: &Globals,
            cx: &mut Cx<'_>,
            depth: Depth,
        ) -> rt::Result<i64> {
            const HERE: &rt::Source = &rt::Source {
                function: "Shrine.giftsAbove",
                file: "keepsake.nsl",
            };
            let depth = cx.enter(depth).at(HERE, 35)?;
            if self.gifts < least {
                return Err(rt::Trap::throw(Astray { mood: Mood::Weary }).at(HERE, 36));
            }
            Ok(self.gifts.wrapping_sub(least))
        }
    }

    impl rt::Class for Shrine {
        type Globals = Globals;
        type View = ShrineView;
        const NUMBER: u16 = Self::CLASS;

        fn table(globals: &mut Globals) -> &mut rt::Table<Self> {
            &mut globals.Shrine
        }

        fn publish(&self, view: &mut ShrineView) {
            view.pos = self.pos;
            view.gifts = self.gifts;
        }

        const IS_DRAWN: bool = true;

        fn draw(&self, globals: &Globals, cx: &mut Cx<'_>, depth: Depth) -> rt::Result {
            rt::draw::marker(self.pos, Some(self.radius), cx);
            Ok(())
        }

        fn resume(
            &mut self,
            globals: &Globals,
            cx: &mut Cx<'_>,
            depth: Depth,
        ) -> rt::Result<Run<(), ()>> {
            let mut state = rt::take(&mut self.resume_at);
            let Run::Paused(call) = self
                .execute(state, cx.running(), globals, cx, depth)? else {
                return Ok(Run::Done(()));
            };
            self.resume_at = call;
            Ok(Run::Paused(()))
        }
    }

    // keepsake.nsl:55
    #[derive(Clone, Default)]
    pub struct Candle {
        pub frames: i64,
        resume_at: Candle_execute,
    }
    rt::data!(Candle, frames, resume_at);
    pub type CandleRef = Ref;

    impl Candle {
        pub const CLASS: u16 = 0;

        pub(crate) fn new(
            length: i64,
            globals: &Globals,
            cx: &mut Cx<'_>,
            depth: Depth,
        ) -> rt::Result<Ref> {
            rt::create(
                cx,
                |newborn: &mut Self, previous, cx| {
                    newborn.constructor(length, previous, globals, cx, depth)
                },
            )
        }

        // keepsake.nsl:58
        fn constructor(
            &mut self,
            length: i64,
            previous: Ref,
            globals: &Globals,
            cx: &mut Cx<'_>,
            depth: Depth,
        ) -> rt::Result<()> {
            const HERE: &rt::Source = &rt::Source {
                function: "Candle.constructor",
                file: "keepsake.nsl",
            };
            let depth = cx.enter(depth).at(HERE, 58)?;
            self.frames = 3i64.wrapping_add(rt::int::rem(length, 20).at(HERE, 58)?);
            Ok(())
        }

        // keepsake.nsl:60
        pub(crate) fn draw(
            &self,
            globals: &Globals,
            cx: &mut Cx<'_>,
            depth: Depth,
        ) -> rt::Result<()> {
            const HERE: &rt::Source = &rt::Source {
                function: "Candle.draw",
                file: "keepsake.nsl",
            };
            let depth = cx.enter(depth).at(HERE, 60)?;
            Ok(())
        }

        // keepsake.nsl:62
        pub(crate) fn execute(
            &mut self,
            call: Candle_execute,
            globals: &Globals,
            cx: &mut Cx<'_>,
            depth: Depth,
        ) -> rt::Result<Run<(), Candle_execute>> {
            const HERE: &rt::Source = &rt::Source {
                function: "Candle.execute",
                file: "keepsake.nsl",
            };
            let mut resume: u32 = match call {
                Candle_execute::Start {} => 0,
                Candle_execute::Yield63 {} => 1,
            };

            if resume == 0 {
                cx.sleep(self.frames).at(HERE, 63)?;
                return Ok(Run::Paused(Candle_execute::Yield63 {}));
            }
            resume = 0;
            return Err(rt::Trap::quit().at(HERE, 64));
        }
    }

    /// Where `Candle.execute` starts or is suspended, and what it holds there.
    #[derive(Clone)]
    pub enum Candle_execute {
        Start {},
        Yield63 {},
    }
    rt::resume_points!(Candle_execute, 0 => Start {}, 1 => Yield63 {});

    impl Default for Candle_execute {
        fn default() -> Self {
            Self::Start {}
        }
    }

    /// What other objects use of a `Candle`, as it was at the end of the last frame.
    #[derive(Default)]
    pub struct CandleView {}

    impl rt::Class for Candle {
        type Globals = Globals;
        type View = CandleView;
        const NUMBER: u16 = Self::CLASS;

        fn table(globals: &mut Globals) -> &mut rt::Table<Self> {
            &mut globals.Candle
        }

        fn publish(&self, view: &mut CandleView) {}

        const IS_DRAWN: bool = true;

        fn draw(&self, globals: &Globals, cx: &mut Cx<'_>, depth: Depth) -> rt::Result {
            self.draw(globals, cx, depth)
        }

        fn resume(
            &mut self,
            globals: &Globals,
            cx: &mut Cx<'_>,
            depth: Depth,
        ) -> rt::Result<Run<(), ()>> {
            let mut state = rt::take(&mut self.resume_at);
            let Run::Paused(call) = self.execute(state, globals, cx, depth)? else {
                return Ok(Run::Done(()));
            };
            self.resume_at = call;
            Ok(Run::Paused(()))
        }
    }

    // keepsake.nsl:68
    #[derive(Clone, Default)]
    pub struct Mule {
        pub load: Array<Relic>,
    }
    rt::data!(Mule, load);
    pub type MuleRef = Ref;

    impl Mule {
        pub const CLASS: u16 = 1;

        pub(crate) fn new(
            globals: &Globals,
            cx: &mut Cx<'_>,
            depth: Depth,
        ) -> rt::Result<Ref> {
            rt::create(
                cx,
                |newborn: &mut Self, previous, cx| {
                    newborn.constructor(previous, globals, cx, depth)
                },
            )
        }

        fn constructor(
            &mut self,
            previous: Ref,
            globals: &Globals,
            cx: &mut Cx<'_>,
            depth: Depth,
        ) -> rt::Result<()> {
            const HERE: &rt::Source = &rt::Source {
                function: "Mule.constructor",
                file: "keepsake.nsl",
            };
            let depth = cx.enter(depth).at(HERE, 68)?;
            self.load = <Array<
                Relic,
            >>::literal(
                    [
                        Relic {
                            name: Str::lit("bell"),
                            age: Globals::Relic_age,
                            size: globals.Relic_size,
                        },
                        Relic {
                            name: Str::lit("comb"),
                            age: 40,
                            size: Vec3::new(
                                Float::from_int(1),
                                Float::from_int(2),
                                Float::from_int(3),
                            ),
                        },
                    ],
                    cx,
                )
                .at(HERE, 69)?;
            Ok(())
        }
    }

    /// What other objects use of a `Mule`, as it was at the end of the last frame.
    #[derive(Default)]
    pub struct MuleView {
        load: Array<Relic>,
    }

    impl rt::Class for Mule {
        type Globals = Globals;
        type View = MuleView;
        const NUMBER: u16 = Self::CLASS;

        fn table(globals: &mut Globals) -> &mut rt::Table<Self> {
            &mut globals.Mule
        }

        fn publish(&self, view: &mut MuleView) {
            view.load.clone_from(&self.load);
        }

        fn share(view: &MuleView, out: &mut rt::Writer) {
            rt::Data::write(&view.load, out);
        }

        fn resume(
            &mut self,
            globals: &Globals,
            cx: &mut Cx<'_>,
            depth: Depth,
        ) -> rt::Result<Run<(), ()>> {
            Ok(Run::Done(()))
        }
    }

    // keepsake.nsl:72
    #[derive(Clone, Default)]
    pub struct Pilgrim {
        pub pos: Vec2,
        pub number: i64,
        pub steps: i64,
        pub shrine: ShrineRef,
        pub mule: MuleRef,
        pub mood: Mood,
        pub stepsHere: i64,
        resume_at: Pilgrim_execute,
    }
    rt::data!(Pilgrim, pos, number, steps, shrine, mule, mood, stepsHere, resume_at);
    pub type PilgrimRef = Ref;

    impl Pilgrim {
        pub const CLASS: u16 = 2;

        pub(crate) fn new(
            goal: ShrineRef,
            place: i64,
            globals: &Globals,
            cx: &mut Cx<'_>,
            depth: Depth,
        ) -> rt::Result<Ref> {
            rt::create(
                cx,
                |newborn: &mut Self, previous, cx| {
                    newborn.constructor(goal, place, previous, globals, cx, depth)
                },
            )
        }

        // keepsake.nsl:79
        fn constructor(
            &mut self,
            goal: ShrineRef,
            place: i64,
            previous: Ref,
            globals: &Globals,
            cx: &mut Cx<'_>,
            depth: Depth,
        ) -> rt::Result<()> {
            const HERE: &rt::Source = &rt::Source {
                function: "Pilgrim.constructor",
                file: "keepsake.nsl",
            };
            let depth = cx.enter(depth).at(HERE, 79)?;
            self.stepsHere = 0;
            self.shrine = goal;
            self.number = place;
            self.mule = Mule::new(globals, cx, depth).at(HERE, 82)?;
            Ok(())
        }

        // keepsake.nsl:85
        pub(crate) fn distance(
            &self,
            globals: &Globals,
            cx: &mut Cx<'_>,
            depth: Depth,
        ) -> rt::Result<i64> {
            const HERE: &rt::Source = &rt::Source {
                function: "Pilgrim.distance",
                file: "keepsake.nsl",
            };
            let depth = cx.enter(depth).at(HERE, 85)?;
            Ok(self.steps)
        }

        // keepsake.nsl:87
        pub(crate) fn execute(
            &mut self,
            call: Pilgrim_execute,
            previous: Ref,
            globals: &Globals,
            cx: &mut Cx<'_>,
            depth: Depth,
        ) -> rt::Result<Run<(), Pilgrim_execute>> {
            const HERE: &rt::Source = &rt::Source {
                function: "Pilgrim.execute",
                file: "keepsake.nsl",
            };
            let mut tour: i64 = Default::default();
            let mut caught: rt::Caught = Default::default();
            let mut operand: i64 = Default::default();
            let mut result: i64 = Default::default();
            let mut operand_: i64 = Default::default();
            let mut astray: Astray = Default::default();
            let mut copy: i64 = Default::default();
            let mut caught_: rt::Caught = Default::default();
            let mut callee: Option<Pilgrim_climb> = None;
            let mut callee_: Option<Pilgrim_wander> = None;
            let mut resume: u32 = match call {
                Pilgrim_execute::Start {} => 0,
                Pilgrim_execute::Call90 {
                    tour: saved0,
                    operand: saved1,
                    callee: saved2,
                } => {
                    tour = saved0;
                    operand = saved1;
                    callee = Some(saved2.open());
                    1
                }
                Pilgrim_execute::Wait90 { tour: saved0, operand_: saved1 } => {
                    tour = saved0;
                    operand_ = saved1;
                    2
                }
                Pilgrim_execute::Yield94 { tour: saved0, astray: saved1 } => {
                    tour = saved0;
                    astray = saved1;
                    3
                }
                Pilgrim_execute::Call98 { tour: saved0, callee_: saved1 } => {
                    tour = saved0;
                    callee_ = Some(saved1);
                    4
                }
                Pilgrim_execute::Yield103 { tour: saved0 } => {
                    tour = saved0;
                    5
                }
            };

            {
                if resume == 0 {
                    tour = 1;
                }
                loop {
                    if resume == 0 {
                        cx.step().at(HERE, 88)?;
                    }
                    {
                        if resume <= 2 {
                            caught = rt::Caught('try3: {
                                if resume == 0 {
                                    operand = 100i64.wrapping_mul(tour);
                                }
                                if resume <= 1 {
                                    result = {
                                        let call = match callee.take() {
                                            Some(suspended) => suspended,
                                            None => {
                                                Pilgrim_climb::Start {
                                                    height: 2i64
                                                        .wrapping_add(
                                                            match rt::int::rem(self.number, 2).at(HERE, 90) {
                                                                Ok(value) => value,
                                                                Err(trap) => break 'try3 Some(trap),
                                                            },
                                                        ),
                                                }
                                            }
                                        };
                                        resume = 0;
                                        match match self
                                            .climb(call, globals, cx, depth)
                                            .at(HERE, 90)
                                        {
                                            Ok(value) => value,
                                            Err(trap) => break 'try3 Some(trap),
                                        } {
                                            Run::Done(result) => result,
                                            Run::Paused(callee) => {
                                                return Ok(
                                                    Run::Paused(Pilgrim_execute::Call90 {
                                                        tour,
                                                        operand,
                                                        callee: rt::Boxed::new(callee),
                                                    }),
                                                );
                                            }
                                        }
                                    };
                                }
                                if resume == 0 {
                                    operand_ = operand.wrapping_add(result);
                                    match rt::ask(
                                            self.shrine,
                                            "Shrine.giftsAbove",
                                            &[&tour],
                                            globals,
                                            cx,
                                        )
                                        .at(HERE, 90)
                                    {
                                        Ok(value) => value,
                                        Err(trap) => break 'try3 Some(trap),
                                    };
                                    return Ok(
                                        Run::Paused(Pilgrim_execute::Wait90 {
                                            tour,
                                            operand_,
                                        }),
                                    );
                                }
                                resume = 0;
                                let answer: i64 = match rt::answer::<i64>(cx).at(HERE, 90) {
                                    Ok(value) => value,
                                    Err(trap) => break 'try3 Some(trap),
                                };
                                let climbed: i64 = operand_.wrapping_add(answer);
                                if globals.IS_LOUD {
                                    match rt::print(
                                            &[
                                                &Str::lit("pilgrim"),
                                                &self.number,
                                                &Str::lit("ends tour"),
                                                &tour,
                                                &Str::lit("in"),
                                                &cx.region(),
                                                &Str::lit("with"),
                                                &climbed,
                                                &globals.MOTTO,
                                            ],
                                            cx,
                                        )
                                        .at(HERE, 91)
                                    {
                                        Ok(value) => value,
                                        Err(trap) => break 'try3 Some(trap),
                                    };
                                }
                                None
                            });
                        }
                        if resume <= 3 {
                            if resume == 0 && caught.is::<Astray>() || resume == 3 {
                                if resume == 0 {
                                    astray = caught.open::<Astray>();
                                    self.mood = astray.mood;
                                    cx.sleep(2).at(HERE, 94)?;
                                    return Ok(
                                        Run::Paused(Pilgrim_execute::Yield94 {
                                            tour,
                                            astray,
                                        }),
                                    );
                                }
                                resume = 0;
                            } else if caught.is_any() {
                                self.mood = Mood::Lost;
                            } else {
                                caught.pass_on()?;
                            }
                        }
                        if resume == 0 {
                            copy = self.steps;
                        }
                        if resume <= 4 {
                            caught_ = rt::Caught('try4: {
                                {
                                    let call = match callee_.take() {
                                        Some(suspended) => suspended,
                                        None => Pilgrim_wander::Start {},
                                    };
                                    resume = 0;
                                    match match self
                                        .wander(call, &mut copy, globals, cx, depth)
                                        .at(HERE, 98)
                                    {
                                        Ok(value) => value,
                                        Err(trap) => break 'try4 Some(trap),
                                    } {
                                        Run::Done(result) => result,
                                        Run::Paused(callee_) => {
                                            return Ok(
                                                Run::Paused(Pilgrim_execute::Call98 {
                                                    tour,
                                                    callee_,
                                                }),
                                            );
                                        }
                                    }
                                };
                                None
                            });
                        }
                        if resume == 0 {
                            if !caught_.is_fatal() {
                                self.steps = copy;
                            }
                            caught_.pass_on()?;
                            rt::send(
                                    self.shrine,
                                    Gift {
                                        relic: globals
                                            .Mule
                                            .read(&self.mule, cx)
                                            .at(HERE, 99)?
                                            .load
                                            .try_get(rt::int::rem(tour, 2).at(HERE, 99)?)
                                            .at(HERE, 99)?
                                            .clone(),
                                        notes: self.notes(globals, cx, depth).at(HERE, 99)?,
                                        from: previous,
                                        owner: Client::default(),
                                    },
                                    cx,
                                )
                                .at(HERE, 99)?;
                            if tour < 3 {
                                rt::send(previous, Rumour { heard: tour }, cx)
                                    .at(HERE, 101)?;
                            }
                            if tour < 0 {
                                let mut mail: rt::Mail = cx.receive(&[Rumour::NUMBER]);
                                if mail.is::<Rumour>() {} else {
                                    let mut mail_: rt::Mail = cx.receive(&[Gift::NUMBER]);
                                    if mail_.is::<Gift>() {}
                                }
                            }
                            rt::migrate(
                                    globals
                                        .LANDS
                                        .try_get(
                                            rt::int::rem(
                                                    tour.wrapping_add(self.number),
                                                    globals.LANDS.length(),
                                                )
                                                .at(HERE, 103)?,
                                        )
                                        .at(HERE, 103)?
                                        .clone(),
                                    <Array<Ref>>::literal([self.mule], cx).at(HERE, 103)?,
                                    cx,
                                )
                                .at(HERE, 103)?;
                            return Ok(Run::Paused(Pilgrim_execute::Yield103 { tour }));
                        }
                        resume = 0;
                    }
                    tour = tour.wrapping_add(1);
                }
            }
            Ok(Run::Done(()))
        }

        // keepsake.nsl:107
        pub(crate) fn climb(
            &mut self,
            call: Pilgrim_climb,
            globals: &Globals,
            cx: &mut Cx<'_>,
            depth: Depth,
        ) -> rt::Result<Run<i64, Pilgrim_climb>> {
            const HERE: &rt::Source = &rt::Source {
                function: "Pilgrim.climb",
                file: "keepsake.nsl",
            };
            let mut height: i64 = Default::default();
            let mut marks: Array<i64> = Default::default();
            let mut items: Array<i64> = Default::default();
            let mut next: i64 = Default::default();
            let mut mark: i64 = Default::default();
            let mut operand: i64 = Default::default();
            let mut operand_: i64 = Default::default();
            let mut callee: Option<Pilgrim_climb> = None;
            let mut resume: u32 = match call {
                Pilgrim_climb::Start { height: saved0 } => {
                    height = saved0;
                    0
                }
                Pilgrim_climb::Yield113 {
                    height: saved0,
                    marks: saved1,
                    mark: saved2,
                    items: saved3,
                    next: saved4,
                } => {
                    height = saved0;
                    marks = saved1;
                    mark = saved2;
                    items = saved3;
                    next = saved4;
                    1
                }
                Pilgrim_climb::Call115 {
                    height: saved0,
                    marks: saved1,
                    operand_: saved2,
                    callee: saved3,
                } => {
                    height = saved0;
                    marks = saved1;
                    operand_ = saved2;
                    callee = Some(saved3.open());
                    2
                }
                Pilgrim_climb::Ended(outcome) => return outcome.open(),
            };
            let depth = if resume == 0 {
                cx.enter(depth).at(HERE, 107)?
            } else {
                depth.resumed()
            };

            if resume == 0 {
                if height == 0 {
                    return Ok(Run::Done(self.stepsHere));
                }
                marks = <Array<i64>>::literal([height, self.steps], cx).at(HERE, 109)?;
                items = marks.clone();
                next = 0;
            }
            if resume <= 1 {
                'loop1: loop {
                    if resume == 0 {
                        if next >= items.length() {
                            break 'loop1;
                        }
                        cx.step().at(HERE, 110)?;
                        mark = *items.try_get(next).at(HERE, 110)?;
                        next = next.wrapping_add(1);
                        self.pos = self.pos
                            + Vec2::new(globals.PACE, Float::from_int(0))
                                .rotate(
                                    rt::rand_float(const { Float::lit("6.2831853072") }, cx)
                                        .at(HERE, 111)?,
                                );
                        self.stepsHere = self
                            .stepsHere
                            .wrapping_add(rt::int::rem(mark, 3).at(HERE, 112)?);
                        operand = 1i64.wrapping_add(rt::rand_int(2, cx).at(HERE, 113)?);
                        cx.sleep(operand).at(HERE, 113)?;
                        return Ok(
                            Run::Paused(Pilgrim_climb::Yield113 {
                                height,
                                marks,
                                mark,
                                items,
                                next,
                            }),
                        );
                    }
                    resume = 0;
                }
            }
            if resume == 0 {
                operand_ = height;
            }
            let result: i64 = {
                let call = match callee.take() {
                    Some(suspended) => suspended,
                    None => {
                        Pilgrim_climb::Start {
                            height: height.wrapping_sub(1),
                        }
                    }
                };
                resume = 0;
                match self.climb(call, globals, cx, depth).at(HERE, 115)? {
                    Run::Done(result) => result,
                    Run::Paused(callee) => {
                        return Ok(
                            Run::Paused(Pilgrim_climb::Call115 {
                                height,
                                marks,
                                operand_,
                                callee: rt::Boxed::new(callee),
                            }),
                        );
                    }
                }
            };
            Ok(Run::Done(operand_.wrapping_add(result)))
        }

        // keepsake.nsl:118
        pub(crate) fn wander(
            &mut self,
            call: Pilgrim_wander,
            count: &mut i64,
            globals: &Globals,
            cx: &mut Cx<'_>,
            depth: Depth,
        ) -> rt::Result<Run<(), Pilgrim_wander>> {
            const HERE: &rt::Source = &rt::Source {
                function: "Pilgrim.wander",
                file: "keepsake.nsl",
            };
            let mut entries: Map<Str, Array<i64>> = Default::default();
            let mut name: Str = Default::default();
            let mut tolls_: Array<i64> = Default::default();
            let mut search: PathSearch = Default::default();
            let mut result: bool = Default::default();
            let mut resume: u32 = match call {
                Pilgrim_wander::Start {} => 0,
                Pilgrim_wander::Yield121 {
                    count: saved0,
                    name: saved1,
                    tolls_: saved2,
                    entries: saved3,
                } => {
                    *count = saved0;
                    name = saved1;
                    tolls_ = saved2;
                    entries = saved3;
                    1
                }
                Pilgrim_wander::Yield124 { count: saved0, search: saved1 } => {
                    *count = saved0;
                    search = saved1;
                    2
                }
            };
            let depth = if resume == 0 {
                cx.enter(depth).at(HERE, 118)?
            } else {
                depth.resumed()
            };

            if resume == 0 {
                entries = self.notes(globals, cx, depth).at(HERE, 119)?;
            }
            if resume <= 1 {
                'loop1: loop {
                    if resume == 0 {
                        if 0i64 >= entries.length() {
                            break 'loop1;
                        }
                        cx.step().at(HERE, 119)?;
                        name = rt::first_key(&entries);
                        tolls_ = rt::take_first(&mut entries);
                        *count = (*count)
                            .wrapping_add(
                                name.length(cx).at(HERE, 120)?.wrapping_add(tolls_.length()),
                            );
                        return Ok(
                            Run::Paused(Pilgrim_wander::Yield121 {
                                count: rt::take(count),
                                name,
                                tolls_,
                                entries,
                            }),
                        );
                    }
                    resume = 0;
                }
            }
            if resume == 0 {
                search = startSearch(
                        &parseTileMap(
                                &<Array<
                                    Str,
                                >>::literal(
                                        [Str::lit("..#."), Str::lit(".3.."), Str::lit("#...")],
                                        cx,
                                    )
                                    .at(HERE, 123)?,
                                globals,
                                cx,
                                depth,
                            )
                            .at(HERE, 123)?,
                        &Tile { x: 0, y: 0 },
                        &Tile { x: 3, y: 0 },
                        TileMoves::Eight,
                        globals,
                        cx,
                        depth,
                    )
                    .at(HERE, 123)?;
            }
            'loop2: loop {
                if resume == 0 {
                    result = continueSearch(&mut search, 2, globals, cx, depth)
                        .at(HERE, 124)?;
                    if !!result {
                        break 'loop2;
                    }
                    cx.step().at(HERE, 124)?;
                    return Ok(
                        Run::Paused(Pilgrim_wander::Yield124 {
                            count: rt::take(count),
                            search,
                        }),
                    );
                }
                resume = 0;
            }
            *count = (*count).wrapping_add(search.path.tiles.length());
            Ok(Run::Done(()))
        }

        // keepsake.nsl:128
        pub(crate) fn notes(
            &self,
            globals: &Globals,
            cx: &mut Cx<'_>,
            depth: Depth,
        ) -> rt::Result<Map<Str, Array<i64>>> {
            const HERE: &rt::Source = &rt::Source {
                function: "Pilgrim.notes",
                file: "keepsake.nsl",
            };
            let depth = cx.enter(depth).at(HERE, 128)?;
            let mut written: Map<Str, Array<i64>> = <Map<Str, Array<i64>>>::default();
            let index: Str = cx.region();
            let value: Array<i64> = <Array<i64>>::literal([self.steps, self.number], cx)
                .at(HERE, 130)?;
            written.set(index.clone(), value, cx).at(HERE, 130)?;
            let value_: Array<i64> = <Array<
                i64,
            >>::literal(
                    [
                        weigh(
                                &globals.Mule.read(&self.mule, cx).at(HERE, 131)?.load,
                                &tolls(globals, cx, depth).at(HERE, 131)?,
                                globals,
                                cx,
                                depth,
                            )
                            .at(HERE, 131)?
                            .to_int(),
                    ],
                    cx,
                )
                .at(HERE, 131)?;
            written.set(Str::lit("weight"), value_, cx).at(HERE, 131)?;
            Ok(written)
        }

        // keepsake.nsl:135
        pub(crate) fn draw(
            &self,
            globals: &Globals,
            cx: &mut Cx<'_>,
            depth: Depth,
        ) -> rt::Result<()> {
            const HERE: &rt::Source = &rt::Source {
                function: "Pilgrim.draw",
                file: "keepsake.nsl",
            };
            let depth = cx.enter(depth).at(HERE, 135)?;
            rt::draw::layer(1, cx);
            rt::draw::circle(
                    self.pos,
                    Float::from_int(1),
                    if self.mood == Mood::Calm {
                        rt::color::rgb(
                            Float::from_int(0),
                            Float::from_int(1),
                            const { Float::lit("0.5") },
                        )
                    } else {
                        rt::color::hsv(
                            const { Float::lit("0.1") },
                            Float::from_int(1),
                            Float::from_int(1),
                        )
                    },
                    Some(const { Float::lit("0.1") }),
                    cx,
                )
                .at(HERE, 137)?;
            rt::draw::polygon(
                    <Array<
                        Vec2,
                    >>::literal(
                            [
                                self.pos,
                                self.pos
                                    + Vec2::new(Float::from_int(1), Float::from_int(0)),
                                self.pos + Vec2::new(Float::from_int(0), Float::from_int(1)),
                            ],
                            cx,
                        )
                        .at(HERE, 138)?,
                    rt::color::fade(16777215, const { Float::lit("0.5") }),
                    None,
                    cx,
                )
                .at(HERE, 138)?;
            if rt::draw::visible(self.shrine, cx)
                && rt::draw::controlled(Some(self.shrine), cx)
            {
                rt::draw::line(
                        self.pos,
                        globals
                            .Shrine
                            .read(&rt::draw::held(self.shrine, cx).at(HERE, 139)?, cx)
                            .at(HERE, 139)?
                            .pos,
                        8421504,
                        None,
                        cx,
                    )
                    .at(HERE, 139)?;
            }
            Ok(())
        }
    }

    /// Where `Pilgrim.execute` starts or is suspended, and what it holds there.
    #[derive(Clone)]
    pub enum Pilgrim_execute {
        Start {},
        Call90 { tour: i64, operand: i64, callee: rt::Boxed<Pilgrim_climb> },
        Wait90 { tour: i64, operand_: i64 },
        Yield94 { tour: i64, astray: Astray },
        Call98 { tour: i64, callee_: Pilgrim_wander },
        Yield103 { tour: i64 },
    }
    rt::resume_points!(
        Pilgrim_execute, 0 => Start {}, 1 => Call90 { tour, operand, callee }, 2 =>
        Wait90 { tour, operand_ }, 3 => Yield94 { tour, astray }, 4 => Call98 { tour,
        callee_ }, 5 => Yield103 { tour }
    );

    /// Where `Pilgrim.climb` starts or is suspended, and what it holds there.
    #[derive(Clone)]
    pub enum Pilgrim_climb {
        Start { height: i64 },
        Yield113 {
            height: i64,
            marks: Array<i64>,
            mark: i64,
            items: Array<i64>,
            next: i64,
        },
        Call115 {
            height: i64,
            marks: Array<i64>,
            operand_: i64,
            callee: rt::Boxed<Pilgrim_climb>,
        },
        Ended(rt::Outcome<i64>),
    }
    rt::resume_points!(
        Pilgrim_climb, 0 => Start { height }, 1 => Yield113 { height, marks, mark, items,
        next }, 2 => Call115 { height, marks, operand_, callee }; Ended
    );

    impl Pilgrim_climb {
        /// Says whether it is suspended again. If not, this becomes its outcome.
        fn resume(
            &mut self,
            object: &mut Pilgrim,
            globals: &Globals,
            cx: &mut Cx<'_>,
            depth: Depth,
        ) -> bool {
            let call = self;
            if match call {
                Pilgrim_climb::Call115 { callee: call, .. } => {
                    call.get_mut().resume(object, globals, cx, depth.resumed())
                }
                _ => false,
            } {
                return true;
            }
            let run = object
                .climb(
                    rt::replace(call, Pilgrim_climb::Ended(rt::Outcome::PENDING)),
                    globals,
                    cx,
                    depth,
                );
            rt::store_run(call, run, Pilgrim_climb::Ended)
        }
    }

    /// Where `Pilgrim.wander` starts or is suspended, and what it holds there.
    #[derive(Clone)]
    pub enum Pilgrim_wander {
        Start {},
        Yield121 {
            count: i64,
            name: Str,
            tolls_: Array<i64>,
            entries: Map<Str, Array<i64>>,
        },
        Yield124 { count: i64, search: PathSearch },
    }
    rt::resume_points!(
        Pilgrim_wander, 0 => Start {}, 1 => Yield121 { count, name, tolls_, entries }, 2
        => Yield124 { count, search }
    );

    impl Default for Pilgrim_execute {
        fn default() -> Self {
            Self::Start {}
        }
    }

    /// What other objects use of a `Pilgrim`, as it was at the end of the last frame.
    #[derive(Default)]
    pub struct PilgrimView {
        pos: Vec2,
        steps: i64,
    }

    impl PilgrimView {
        // keepsake.nsl:85
        pub(crate) fn distance(
            &self,
            globals: &Globals,
            cx: &mut Cx<'_>,
            depth: Depth,
        ) -> rt::Result<i64> {
            const HERE: &rt::Source = &rt::Source {
                function: "Pilgrim.distance",
                file: "keepsake.nsl",
            };
            let depth = cx.enter(depth).at(HERE, 85)?;
            Ok(self.steps)
        }
    }

    impl rt::Class for Pilgrim {
        type Globals = Globals;
        type View = PilgrimView;
        const NUMBER: u16 = Self::CLASS;

        fn table(globals: &mut Globals) -> &mut rt::Table<Self> {
            &mut globals.Pilgrim
        }

        fn publish(&self, view: &mut PilgrimView) {
            view.pos = self.pos;
            view.steps = self.steps;
        }

        fn share(view: &PilgrimView, out: &mut rt::Writer) {
            rt::Data::write(&view.pos, out);
            rt::Data::write(&view.steps, out);
        }

        fn neighbours(&self) -> [Ref; 2] {
            [self.mule, Ref::NULL]
        }

        const IS_DRAWN: bool = true;

        fn draw(&self, globals: &Globals, cx: &mut Cx<'_>, depth: Depth) -> rt::Result {
            self.draw(globals, cx, depth)
        }

        fn reset_transients(
            &mut self,
            globals: &Globals,
            cx: &mut Cx<'_>,
            depth: Depth,
        ) -> rt::Result<()> {
            const HERE: &rt::Source = &rt::Source {
                function: "Pilgrim.migrate",
                file: "keepsake.nsl",
            };
            self.stepsHere = 0;
            Ok(())
        }

        fn resume(
            &mut self,
            globals: &Globals,
            cx: &mut Cx<'_>,
            depth: Depth,
        ) -> rt::Result<Run<(), ()>> {
            let mut state = rt::take(&mut self.resume_at);
            let (call, previous) = (&mut state, cx.running());
            if match call {
                Pilgrim_execute::Call90 { callee: call, .. } => {
                    call.get_mut().resume(self, globals, cx, depth)
                }
                _ => false,
            } {
                self.resume_at = state;
                return Ok(Run::Paused(()));
            }
            let Run::Paused(call) = self
                .execute(state, cx.running(), globals, cx, depth)? else {
                return Ok(Run::Done(()));
            };
            self.resume_at = call;
            Ok(Run::Paused(()))
        }
    }

    // keepsake.nsl:143
    pub(crate) fn tolls(
        globals: &Globals,
        cx: &mut Cx<'_>,
        depth: Depth,
    ) -> rt::Result<Map<Str, i64>> {
        const HERE: &rt::Source = &rt::Source {
            function: "tolls",
            file: "keepsake.nsl",
        };
        let depth = cx.enter(depth).at(HERE, 143)?;
        let mut table: Map<Str, i64> = <Map<Str, i64>>::default();
        for (i, land) in (0_i64..).zip(globals.LANDS.iter()) {
            cx.step().at(HERE, 145)?;
            table.set(land.clone(), i, cx).at(HERE, 145)?;
        }
        Ok(table)
    }

    // keepsake.nsl:149
    #[derive(Clone, Default)]
    pub struct Visitor {
        pub pos: Vec2,
        pub prayers: i64,
        resume_at: Visitor_execute,
    }
    rt::data!(Visitor, pos, prayers, resume_at);
    pub type VisitorRef = Ref;

    impl Visitor {
        pub const CLASS: u16 = 4;

        pub(crate) fn new(
            globals: &Globals,
            cx: &mut Cx<'_>,
            depth: Depth,
        ) -> rt::Result<Ref> {
            rt::create(
                cx,
                |newborn: &mut Self, previous, cx| {
                    newborn.constructor(previous, globals, cx, depth)
                },
            )
        }

        fn constructor(
            &mut self,
            previous: Ref,
            globals: &Globals,
            cx: &mut Cx<'_>,
            depth: Depth,
        ) -> rt::Result<()> {
            const HERE: &rt::Source = &rt::Source {
                function: "Visitor.constructor",
                file: "keepsake.nsl",
            };
            let depth = cx.enter(depth).at(HERE, 149)?;
            Ok(())
        }

        // keepsake.nsl:153
        pub(crate) fn execute(
            &mut self,
            call: Visitor_execute,
            globals: &Globals,
            cx: &mut Cx<'_>,
            depth: Depth,
        ) -> rt::Result<Run<(), Visitor_execute>> {
            const HERE: &rt::Source = &rt::Source {
                function: "Visitor.execute",
                file: "keepsake.nsl",
            };
            let mut mail_: rt::Mail = Default::default();
            let mut pray: Pray = Default::default();
            let mut resume: u32 = match call {
                Visitor_execute::Start {} => 0,
                Visitor_execute::Wait155 {} => 1,
                Visitor_execute::Yield160 { pray: saved0 } => {
                    pray = saved0;
                    2
                }
            };

            loop {
                if resume == 0 {
                    cx.step().at(HERE, 154)?;
                    if cx.wait(rt::Heed::ANYTHING, None) {
                        return Ok(Run::Paused(Visitor_execute::Wait155 {}));
                    }
                }
                if resume <= 1 {
                    resume = 0;
                }
                if resume == 0 {
                    'loop2: loop {
                        let mut mail: rt::Mail = cx.receive(&[Arrows::NUMBER]);
                        if mail.is::<Arrows>() {
                            cx.step().at(HERE, 156)?;
                            let arrows: Arrows = mail.open::<Arrows>();
                            self.pos = self.pos + arrows.direction;
                        } else {
                            break 'loop2;
                        }
                    }
                }
                'loop3: loop {
                    if resume == 0 {
                        mail_ = cx.receive(&[Pray::NUMBER]);
                    }
                    if resume == 0 && mail_.is::<Pray>() || resume == 2 {
                        if resume == 0 {
                            cx.step().at(HERE, 157)?;
                            pray = mail_.open::<Pray>();
                            self.prayers = self.prayers.wrapping_add(pray.times);
                            rt::emit(
                                Blessed {
                                    who: pray.sender.clone(),
                                    times: self.prayers,
                                },
                                cx,
                            );
                        }
                        if resume == 0
                            && rt::equal(&pray.words, &Str::lit("away"), cx)
                                .at(HERE, 160)? || resume == 2
                        {
                            if resume == 0 {
                                rt::migrate(Str::lit("north"), Array::default(), cx)
                                    .at(HERE, 160)?;
                                return Ok(Run::Paused(Visitor_execute::Yield160 { pray }));
                            }
                            resume = 0;
                        }
                    } else {
                        break 'loop3;
                    }
                }
            }
        }

        // keepsake.nsl:165
        pub(crate) fn draw(
            &self,
            globals: &Globals,
            cx: &mut Cx<'_>,
            depth: Depth,
        ) -> rt::Result<()> {
            const HERE: &rt::Source = &rt::Source {
                function: "Visitor.draw",
                file: "keepsake.nsl",
            };
            let depth = cx.enter(depth).at(HERE, 165)?;
            if !rt::draw::controlled(None, cx) {
                return Ok(());
            }
            rt::draw::camera(
                    self.pos,
                    Vec2::new(Float::from_int(40), Float::from_int(30)),
                    cx,
                )
                .at(HERE, 167)?;
            rt::draw::background(1052688, cx);
            rt::draw::screen(Vec2::new(Float::from_int(0), Float::from_int(0)), cx);
            rt::draw::rect(
                    Vec2::new(Float::from_int(4), Float::from_int(4)),
                    Vec2::new(Float::from_int(80), Float::from_int(20)),
                    3158064,
                    None,
                    cx,
                )
                .at(HERE, 170)?;
            rt::draw::text(
                    Vec2::new(Float::from_int(8), Float::from_int(14)),
                    rt::text(&[&rt::draw::viewer(cx)], cx).at(HERE, 171)?,
                    Float::from_int(12),
                    16777215,
                    Some(Float::from_int(0)),
                    cx,
                )
                .at(HERE, 171)?;
            Ok(())
        }
    }

    /// Where `Visitor.execute` starts or is suspended, and what it holds there.
    #[derive(Clone)]
    pub enum Visitor_execute {
        Start {},
        Wait155 {},
        Yield160 { pray: Pray },
    }
    rt::resume_points!(
        Visitor_execute, 0 => Start {}, 1 => Wait155 {}, 2 => Yield160 { pray }
    );

    impl Default for Visitor_execute {
        fn default() -> Self {
            Self::Start {}
        }
    }

    /// What other objects use of a `Visitor`, as it was at the end of the last frame.
    #[derive(Default)]
    pub struct VisitorView {
        prayers: i64,
    }

    impl rt::Class for Visitor {
        type Globals = Globals;
        type View = VisitorView;
        const NUMBER: u16 = Self::CLASS;

        fn table(globals: &mut Globals) -> &mut rt::Table<Self> {
            &mut globals.Visitor
        }

        fn publish(&self, view: &mut VisitorView) {
            view.prayers = self.prayers;
        }

        const IS_DRAWN: bool = true;

        fn draw(&self, globals: &Globals, cx: &mut Cx<'_>, depth: Depth) -> rt::Result {
            self.draw(globals, cx, depth)
        }

        fn resume(
            &mut self,
            globals: &Globals,
            cx: &mut Cx<'_>,
            depth: Depth,
        ) -> rt::Result<Run<(), ()>> {
            let mut state = rt::take(&mut self.resume_at);
            let Run::Paused(call) = self.execute(state, globals, cx, depth)? else {
                return Ok(Run::Done(()));
            };
            self.resume_at = call;
            Ok(Run::Paused(()))
        }
    }

    // keepsake.nsl:175
    #[derive(Clone, Default)]
    pub struct Warden {
        pub shrine: ShrineRef,
        pub visitors: Map<Client, VisitorRef>,
        resume_at: Warden_execute,
    }
    rt::data!(Warden, shrine, visitors, resume_at);
    pub type WardenRef = Ref;

    impl Warden {
        pub const CLASS: u16 = 5;

        pub(crate) fn new(
            globals: &Globals,
            cx: &mut Cx<'_>,
            depth: Depth,
        ) -> rt::Result<Ref> {
            rt::create(
                cx,
                |newborn: &mut Self, previous, cx| {
                    newborn.constructor(previous, globals, cx, depth)
                },
            )
        }

        // keepsake.nsl:179
        fn constructor(
            &mut self,
            previous: Ref,
            globals: &Globals,
            cx: &mut Cx<'_>,
            depth: Depth,
        ) -> rt::Result<()> {
            const HERE: &rt::Source = &rt::Source {
                function: "Warden.constructor",
                file: "keepsake.nsl",
            };
            let depth = cx.enter(depth).at(HERE, 179)?;
            self.shrine = Shrine::new(globals, cx, depth).at(HERE, 176)?;
            for i in 0i64..globals.PILGRIMS {
                cx.step().at(HERE, 180)?;
                Pilgrim::new(self.shrine, i, globals, cx, depth).at(HERE, 180)?;
            }
            Ok(())
        }

        // keepsake.nsl:183
        pub(crate) fn execute(
            &mut self,
            call: Warden_execute,
            globals: &Globals,
            cx: &mut Cx<'_>,
            depth: Depth,
        ) -> rt::Result<Run<(), Warden_execute>> {
            const HERE: &rt::Source = &rt::Source {
                function: "Warden.execute",
                file: "keepsake.nsl",
            };
            let mut resume: u32 = match call {
                Warden_execute::Start {} => 0,
                Warden_execute::Wait185 {} => 1,
            };

            loop {
                if resume == 0 {
                    cx.step().at(HERE, 184)?;
                    if cx.wait(rt::Heed::ANYTHING, Some(25)) {
                        return Ok(Run::Paused(Warden_execute::Wait185 {}));
                    }
                }
                resume = 0;
                let mut taken: bool = false;
                'loop2: loop {
                    let mut mail: rt::Mail = cx
                        .receive(
                            &[
                                rt::ClientJoined::NUMBER,
                                rt::ClientLeft::NUMBER,
                                rt::ClientDeparted::NUMBER,
                                rt::ClientArrived::NUMBER,
                            ],
                        );
                    if mail.is::<rt::ClientJoined>() {
                        cx.step().at(HERE, 186)?;
                        taken = true;
                        let joined: rt::ClientJoined = mail.open::<rt::ClientJoined>();
                        self.admit(&joined.who, globals, cx, depth).at(HERE, 187)?;
                    } else if mail.is::<rt::ClientLeft>() {
                        cx.step().at(HERE, 186)?;
                        taken = true;
                        let left: rt::ClientLeft = mail.open::<rt::ClientLeft>();
                        self.visitors.try_remove(&left.who.clone(), cx).at(HERE, 188)?;
                    } else if mail.is::<rt::ClientDeparted>() {
                        cx.step().at(HERE, 186)?;
                        taken = true;
                        let departed: rt::ClientDeparted = mail
                            .open::<rt::ClientDeparted>();
                        rt::print(
                                &[&departed.who, &Str::lit("goes to"), &departed.to],
                                cx,
                            )
                            .at(HERE, 189)?;
                    } else if mail.is::<rt::ClientArrived>() {
                        cx.step().at(HERE, 186)?;
                        taken = true;
                        let arrived: rt::ClientArrived = mail
                            .open::<rt::ClientArrived>();
                        rt::players::view(
                                arrived.who.clone(),
                                arrived.controls.clone(),
                                cx,
                            )
                            .at(HERE, 190)?;
                    } else {
                        break 'loop2;
                    }
                }
                if !taken {
                    rt::print(
                            &[
                                &Str::lit("calculated"),
                                &calculate(cx.frame(), globals, cx, depth).at(HERE, 192)?,
                            ],
                            cx,
                        )
                        .at(HERE, 192)?;
                }
            }
        }

        // keepsake.nsl:197
        pub(crate) fn admit(
            &mut self,
            who: &Client,
            globals: &Globals,
            cx: &mut Cx<'_>,
            depth: Depth,
        ) -> rt::Result<()> {
            const HERE: &rt::Source = &rt::Source {
                function: "Warden.admit",
                file: "keepsake.nsl",
            };
            let depth = cx.enter(depth).at(HERE, 197)?;
            let value: VisitorRef = Visitor::new(globals, cx, depth).at(HERE, 198)?;
            self.visitors.set(who.clone(), value, cx).at(HERE, 198)?;
            rt::players::control(
                who.clone(),
                *self.visitors.try_get(who, cx).at(HERE, 199)?,
                cx,
            );
            rt::players::emit_to(
                Secret {
                    number: rt::rand_int(1000, cx).at(HERE, 200)?,
                },
                who.clone(),
                cx,
            );
            match rt::client_name(who).at(HERE, 201)?.as_str() {
                "ann" => {
                    rt::players::view_all(who.clone(), cx);
                    rt::players::hide(who.clone(), self.shrine, cx);
                }
                "cy" => {
                    rt::players::release(
                        who.clone(),
                        *self.visitors.try_get(who, cx).at(HERE, 203)?,
                        cx,
                    );
                    rt::players::transfer(who.clone(), Str::lit("süd"), cx);
                }
                "eve" => {
                    rt::players::kick(who.clone(), Str::lit("not today"), cx);
                }
                _ => {
                    rt::players::show(who.clone(), self.shrine, cx);
                }
            }
            Ok(())
        }
    }

    /// Where `Warden.execute` starts or is suspended, and what it holds there.
    #[derive(Clone)]
    pub enum Warden_execute {
        Start {},
        Wait185 {},
    }
    rt::resume_points!(Warden_execute, 0 => Start {}, 1 => Wait185 {});

    impl Default for Warden_execute {
        fn default() -> Self {
            Self::Start {}
        }
    }

    /// What other objects use of a `Warden`, as it was at the end of the last frame.
    #[derive(Default)]
    pub struct WardenView {}

    impl rt::Class for Warden {
        type Globals = Globals;
        type View = WardenView;
        const NUMBER: u16 = Self::CLASS;

        fn table(globals: &mut Globals) -> &mut rt::Table<Self> {
            &mut globals.Warden
        }

        fn publish(&self, view: &mut WardenView) {}

        fn resume(
            &mut self,
            globals: &Globals,
            cx: &mut Cx<'_>,
            depth: Depth,
        ) -> rt::Result<Run<(), ()>> {
            let mut state = rt::take(&mut self.resume_at);
            let Run::Paused(call) = self.execute(state, globals, cx, depth)? else {
                return Ok(Run::Done(()));
            };
            self.resume_at = call;
            Ok(Run::Paused(()))
        }
    }

    // keepsake.nsl:212
    /// The test "a visitor's prayers add up".
    #[derive(Clone, Default)]
    pub struct Test {
        resume_at: Test_execute,
    }
    rt::data!(Test, resume_at);
    pub type TestRef = Ref;

    impl Test {
        pub const CLASS: u16 = 6;

        pub(crate) fn new(
            globals: &Globals,
            cx: &mut Cx<'_>,
            depth: Depth,
        ) -> rt::Result<Ref> {
            rt::create(
                cx,
                |newborn: &mut Self, previous, cx| {
                    newborn.constructor(previous, globals, cx, depth)
                },
            )
        }

        fn constructor(
            &mut self,
            previous: Ref,
            globals: &Globals,
            cx: &mut Cx<'_>,
            depth: Depth,
        ) -> rt::Result<()> {
            const HERE: &rt::Source = &rt::Source {
                function: "test \"a visitor's prayers add up\"",
                file: "keepsake.nsl",
            };
            let depth = cx.enter(depth).at(HERE, 212)?;
            Ok(())
        }

        // keepsake.nsl:212
        pub(crate) fn execute(
            &mut self,
            call: Test_execute,
            globals: &Globals,
            cx: &mut Cx<'_>,
            depth: Depth,
        ) -> rt::Result<Run<(), Test_execute>> {
            const HERE: &rt::Source = &rt::Source {
                function: "test \"a visitor's prayers add up\"",
                file: "keepsake.nsl",
            };
            let mut visitor: VisitorRef = Default::default();
            let mut ann: Client = Default::default();
            let mut resume: u32 = match call {
                Test_execute::Start {} => 0,
                Test_execute::Yield215 { visitor: saved0, ann: saved1 } => {
                    visitor = saved0;
                    ann = saved1;
                    1
                }
                Test_execute::Yield218 { visitor: saved0, ann: saved1 } => {
                    visitor = saved0;
                    ann = saved1;
                    2
                }
            };

            if resume == 0 {
                visitor = Visitor::new(globals, cx, depth).at(HERE, 213)?;
                ann = rt::players::join(Str::lit("ann"), cx);
                return Ok(
                    Run::Paused(Test_execute::Yield215 {
                        visitor,
                        ann,
                    }),
                );
            }
            if resume <= 1 {
                resume = 0;
            }
            if resume == 0 {
                rt::players::control(ann.clone(), visitor, cx);
                rt::players::submit(
                    ann.clone(),
                    Pray {
                        times: 2,
                        words: Str::lit("please"),
                        sender: globals.Pray_sender.clone(),
                    },
                    cx,
                );
                cx.sleep(3).at(HERE, 218)?;
                return Ok(
                    Run::Paused(Test_execute::Yield218 {
                        visitor,
                        ann,
                    }),
                );
            }
            resume = 0;
            if !(globals.Visitor.read(&visitor, cx).at(HERE, 219)?.prayers == 2) {
                return Err(
                    rt::Trap::assertion(Some(Str::lit("they were not heard")))
                        .at(HERE, 219),
                );
            }
            rt::players::leave(ann.clone(), cx);
            Ok(Run::Done(()))
        }
    }

    /// Where `test "a visitor's prayers add up"` starts or is suspended, and what it holds there.
    #[derive(Clone)]
    pub enum Test_execute {
        Start {},
        Yield215 { visitor: VisitorRef, ann: Client },
        Yield218 { visitor: VisitorRef, ann: Client },
    }
    rt::resume_points!(
        Test_execute, 0 => Start {}, 1 => Yield215 { visitor, ann }, 2 => Yield218 {
        visitor, ann }
    );

    impl Default for Test_execute {
        fn default() -> Self {
            Self::Start {}
        }
    }

    /// What other objects use of a `Test`, as it was at the end of the last frame.
    #[derive(Default)]
    pub struct TestView {}

    impl rt::Class for Test {
        type Globals = Globals;
        type View = TestView;
        const NUMBER: u16 = Self::CLASS;

        fn table(globals: &mut Globals) -> &mut rt::Table<Self> {
            &mut globals.Test
        }

        fn publish(&self, view: &mut TestView) {}

        fn resume(
            &mut self,
            globals: &Globals,
            cx: &mut Cx<'_>,
            depth: Depth,
        ) -> rt::Result<Run<(), ()>> {
            let mut state = rt::take(&mut self.resume_at);
            let Run::Paused(call) = self.execute(state, globals, cx, depth)? else {
                return Ok(Run::Done(()));
            };
            self.resume_at = call;
            Ok(Run::Paused(()))
        }
    }

    // <std>/controls.nsl:7
    /// A key, by its place on a US keyboard: `W` is the key above `S` whatever is printed on it.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
    pub enum Key {
        #[default]
        Space,
        Enter,
        Escape,
        Tab,
        Backspace,
        Shift,
        Control,
        Alt,
        Left,
        Right,
        Up,
        Down,
        A,
        B,
        C,
        D,
        E,
        F,
        G,
        H,
        I,
        J,
        K,
        L,
        M,
        N,
        O,
        P,
        Q,
        R,
        S,
        T,
        U,
        V,
        W,
        X,
        Y,
        Z,
        Digit0,
        Digit1,
        Digit2,
        Digit3,
        Digit4,
        Digit5,
        Digit6,
        Digit7,
        Digit8,
        Digit9,
        Minus,
        Equal,
        Comma,
        Period,
        Slash,
    }
    rt::enumeration!(
        Key, Space = "Space", Enter = "Enter", Escape = "Escape", Tab = "Tab", Backspace
        = "Backspace", Shift = "Shift", Control = "Control", Alt = "Alt", Left = "Left",
        Right = "Right", Up = "Up", Down = "Down", A = "A", B = "B", C = "C", D = "D", E
        = "E", F = "F", G = "G", H = "H", I = "I", J = "J", K = "K", L = "L", M = "M", N
        = "N", O = "O", P = "P", Q = "Q", R = "R", S = "S", T = "T", U = "U", V = "V", W
        = "W", X = "X", Y = "Y", Z = "Z", Digit0 = "Digit0", Digit1 = "Digit1", Digit2 =
        "Digit2", Digit3 = "Digit3", Digit4 = "Digit4", Digit5 = "Digit5", Digit6 =
        "Digit6", Digit7 = "Digit7", Digit8 = "Digit8", Digit9 = "Digit9", Minus =
        "Minus", Equal = "Equal", Comma = "Comma", Period = "Period", Slash = "Slash"
    );

    // <std>/controls.nsl:16
    /// A touch counts as `Left`.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
    pub enum PointerButton {
        #[default]
        Left,
        Middle,
        Right,
    }
    rt::enumeration!(PointerButton, Left = "Left", Middle = "Middle", Right = "Right");

    // <std>/controls.nsl:19
    /// Where the arrow keys, or W, A, S and D, now point: a vector of length 1, or zero. Up is `vec2(0, -1)`.
    #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
    pub struct Arrows {
        pub direction: Vec2,
        pub sender: Client,
    }
    rt::record!(Arrows, 64, "Arrows", direction : Vec2; sender);

    /// Each field has its initialiser, unless only a running world can compute that. Then it is blank.
    impl Default for Arrows {
        fn default() -> Self {
            Self {
                direction: Default::default(),
                sender: Client::default(),
            }
        }
    }

    impl Arrows {
        /// Its default in NSL, where fields have their initialisers.
        fn initial(globals: &Globals) -> Self {
            Self {
                direction: Vec2::default(),
                sender: globals.Arrows_sender.clone(),
            }
        }
    }

    // <std>/controls.nsl:21
    /// A key was pressed. Holding it does not repeat this.
    #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
    pub struct KeyDown {
        pub key: Key,
        pub sender: Client,
    }
    rt::record!(KeyDown, 68, "KeyDown", key : Key; sender);

    /// Each field has its initialiser, unless only a running world can compute that. Then it is blank.
    impl Default for KeyDown {
        fn default() -> Self {
            Self {
                key: Default::default(),
                sender: Client::default(),
            }
        }
    }

    impl KeyDown {
        /// Its default in NSL, where fields have their initialisers.
        fn initial(globals: &Globals) -> Self {
            Self {
                key: Key::default(),
                sender: globals.KeyDown_sender.clone(),
            }
        }
    }

    // <std>/controls.nsl:23
    /// A key was let go.
    #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
    pub struct KeyUp {
        pub key: Key,
        pub sender: Client,
    }
    rt::record!(KeyUp, 69, "KeyUp", key : Key; sender);

    /// Each field has its initialiser, unless only a running world can compute that. Then it is blank.
    impl Default for KeyUp {
        fn default() -> Self {
            Self {
                key: Default::default(),
                sender: Client::default(),
            }
        }
    }

    impl KeyUp {
        /// Its default in NSL, where fields have their initialisers.
        fn initial(globals: &Globals) -> Self {
            Self {
                key: Key::default(),
                sender: globals.KeyUp_sender.clone(),
            }
        }
    }

    // <std>/controls.nsl:25
    /// The pointer is over another place in the world.
    #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
    pub struct PointerMove {
        pub at: Vec2,
        pub sender: Client,
    }
    rt::record!(PointerMove, 73, "PointerMove", at : Vec2; sender);

    /// Each field has its initialiser, unless only a running world can compute that. Then it is blank.
    impl Default for PointerMove {
        fn default() -> Self {
            Self {
                at: Default::default(),
                sender: Client::default(),
            }
        }
    }

    impl PointerMove {
        /// Its default in NSL, where fields have their initialisers.
        fn initial(globals: &Globals) -> Self {
            Self {
                at: Vec2::default(),
                sender: globals.PointerMove_sender.clone(),
            }
        }
    }

    // <std>/controls.nsl:27
    /// A button was pressed over a place in the world.
    #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
    pub struct PointerDown {
        pub at: Vec2,
        pub button: PointerButton,
        pub sender: Client,
    }
    rt::record!(
        PointerDown, 72, "PointerDown", at : Vec2, button : PointerButton; sender
    );

    /// Each field has its initialiser, unless only a running world can compute that. Then it is blank.
    impl Default for PointerDown {
        fn default() -> Self {
            Self {
                at: Default::default(),
                button: Default::default(),
                sender: Client::default(),
            }
        }
    }

    impl PointerDown {
        /// Its default in NSL, where fields have their initialisers.
        fn initial(globals: &Globals) -> Self {
            Self {
                at: Vec2::default(),
                button: PointerButton::default(),
                sender: globals.PointerDown_sender.clone(),
            }
        }
    }

    // <std>/controls.nsl:29
    /// A button was let go.
    #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
    pub struct PointerUp {
        pub at: Vec2,
        pub button: PointerButton,
        pub sender: Client,
    }
    rt::record!(PointerUp, 74, "PointerUp", at : Vec2, button : PointerButton; sender);

    /// Each field has its initialiser, unless only a running world can compute that. Then it is blank.
    impl Default for PointerUp {
        fn default() -> Self {
            Self {
                at: Default::default(),
                button: Default::default(),
                sender: Client::default(),
            }
        }
    }

    impl PointerUp {
        /// Its default in NSL, where fields have their initialisers.
        fn initial(globals: &Globals) -> Self {
            Self {
                at: Vec2::default(),
                button: PointerButton::default(),
                sender: globals.PointerUp_sender.clone(),
            }
        }
    }

    // <std>/path.nsl:4
    /// Holds `int` items, such as indices, and gives them back least priority first. Its default value is empty.
    #[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
    pub struct PriorityQueue {
        /// A binary heap.
        pub _entries: Array<_QueueEntry>,
        pub _pushes: i64,
    }
    rt::record!(
        PriorityQueue, 76, "PriorityQueue", _entries : Array < _QueueEntry >, _pushes :
        i64
    );

    // <std>/path.nsl:10
    /// The struct `_QueueEntry`.
    #[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
    pub struct _QueueEntry {
        pub priority: Float,
        /// Decides between equal priorities.
        pub rank: i64,
        pub item: i64,
    }
    rt::record!(
        _QueueEntry, 84, "_QueueEntry", priority : Float, rank : i64, item : i64
    );

    // <std>/path.nsl:18
    /// Adds an item. Items of equal priority come out in the order in which they went in.
    pub(crate) fn queuePush(
        queue: &mut PriorityQueue,
        item: i64,
        priority: Float,
        globals: &Globals,
        cx: &mut Cx<'_>,
        depth: Depth,
    ) -> rt::Result<()> {
        const HERE: &rt::Source = &rt::Source {
            function: "queuePush",
            file: "<std>/path.nsl",
        };
        let depth = cx.enter(depth).at(HERE, 18)?;
        let operand: _QueueEntry = _QueueEntry {
            priority: priority,
            rank: queue._pushes,
            item: item,
        };
        _queueInsert(queue, &operand, globals, cx, depth).at(HERE, 19)?;
        Ok(())
    }

    // <std>/path.nsl:23
    /// Takes the item of least priority. Raises `IndexOutOfBounds` if there is none.
    pub(crate) fn queuePop(
        queue: &mut PriorityQueue,
        globals: &Globals,
        cx: &mut Cx<'_>,
        depth: Depth,
    ) -> rt::Result<i64> {
        const HERE: &rt::Source = &rt::Source {
            function: "queuePop",
            file: "<std>/path.nsl",
        };
        let depth = cx.enter(depth).at(HERE, 23)?;
        let item: i64 = queue._entries.try_get(0).at(HERE, 24)?.item;
        let last: _QueueEntry = queue._entries.try_pop().at(HERE, 25)?;
        let size: i64 = queueSize(&*queue, globals, cx, depth).at(HERE, 26)?;
        let mut hole: i64 = 0;
        {
            let mut child: i64 = 1;
            'loop2: while child < size {
                cx.step().at(HERE, 28)?;
                {
                    if child.wrapping_add(1) < size
                        && _queuedBefore(
                                queue._entries.try_get(child.wrapping_add(1)).at(HERE, 29)?,
                                queue._entries.try_get(child).at(HERE, 29)?,
                                globals,
                                cx,
                                depth,
                            )
                            .at(HERE, 29)?
                    {
                        child = child.wrapping_add(1);
                    }
                    if _queuedBefore(
                            &last,
                            queue._entries.try_get(child).at(HERE, 30)?,
                            globals,
                            cx,
                            depth,
                        )
                        .at(HERE, 30)?
                    {
                        break 'loop2;
                    }
                    *queue._entries.try_get_mut(hole).at(HERE, 31)? = queue
                        ._entries
                        .try_get(child)
                        .at(HERE, 31)?
                        .clone();
                    hole = child;
                }
                child = 2i64.wrapping_mul(hole).wrapping_add(1);
            }
        }
        if size > 0 {
            *queue._entries.try_get_mut(hole).at(HERE, 34)? = last.clone();
        }
        Ok(item)
    }

    // <std>/path.nsl:39
    /// The number of items.
    pub(crate) fn queueSize(
        queue: &PriorityQueue,
        globals: &Globals,
        cx: &mut Cx<'_>,
        depth: Depth,
    ) -> rt::Result<i64> {
        const HERE: &rt::Source = &rt::Source {
            function: "queueSize",
            file: "<std>/path.nsl",
        };
        let depth = cx.enter(depth).at(HERE, 39)?;
        Ok(queue._entries.length())
    }

    // <std>/path.nsl:43
    pub(crate) fn _queueInsert(
        queue: &mut PriorityQueue,
        entry: &_QueueEntry,
        globals: &Globals,
        cx: &mut Cx<'_>,
        depth: Depth,
    ) -> rt::Result<()> {
        const HERE: &rt::Source = &rt::Source {
            function: "_queueInsert",
            file: "<std>/path.nsl",
        };
        let depth = cx.enter(depth).at(HERE, 43)?;
        let mut hole: i64 = queue._entries.length();
        queue._entries.try_push(entry.clone(), cx).at(HERE, 45)?;
        while hole > 0
            && _queuedBefore(
                    entry,
                    queue
                        ._entries
                        .try_get(rt::int::div(hole.wrapping_sub(1), 2).at(HERE, 46)?)
                        .at(HERE, 46)?,
                    globals,
                    cx,
                    depth,
                )
                .at(HERE, 46)?
        {
            cx.step().at(HERE, 46)?;
            *queue._entries.try_get_mut(hole).at(HERE, 47)? = queue
                ._entries
                .try_get(rt::int::div(hole.wrapping_sub(1), 2).at(HERE, 47)?)
                .at(HERE, 47)?
                .clone();
            hole = rt::int::div(hole.wrapping_sub(1), 2).at(HERE, 48)?;
        }
        *queue._entries.try_get_mut(hole).at(HERE, 50)? = entry.clone();
        queue._pushes = queue._pushes.wrapping_add(1);
        Ok(())
    }

    // <std>/path.nsl:54
    pub(crate) fn _queuedBefore(
        a: &_QueueEntry,
        b: &_QueueEntry,
        globals: &Globals,
        cx: &mut Cx<'_>,
        depth: Depth,
    ) -> rt::Result<bool> {
        const HERE: &rt::Source = &rt::Source {
            function: "_queuedBefore",
            file: "<std>/path.nsl",
        };
        let depth = cx.enter(depth).at(HERE, 54)?;
        Ok(a.priority < b.priority || a.priority == b.priority && a.rank < b.rank)
    }

    // <std>/path.nsl:59
    /// A column and a row.
    #[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
    pub struct Tile {
        pub x: i64,
        pub y: i64,
    }
    rt::record!(Tile, 80, "Tile", x : i64, y : i64);

    // <std>/path.nsl:62
    /// A rectangle of tiles, from `Tile(0, 0)`.
    #[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
    pub struct TileMap {
        pub columns: i64,
        pub rows: i64,
        /// What it costs to step onto each tile, row by row. Zero or less is a wall.
        pub costs: Array<i64>,
    }
    rt::record!(
        TileMap, 81, "TileMap", columns : i64, rows : i64, costs : Array < i64 >
    );

    // <std>/path.nsl:70
    /// The steps that a path may take.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
    pub enum TileMoves {
        /// Along rows and columns.
        #[default]
        Four,
        /// Diagonally too, at √2 times the cost, but never past the corner of a wall.
        Eight,
    }
    rt::enumeration!(TileMoves, Four = "Four", Eight = "Eight");

    // <std>/path.nsl:78
    /// The result of a search.
    #[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
    pub struct TilePath {
        /// From the start to the goal, with both. Empty if there is no way, or either is a wall or outside the map.
        pub tiles: Array<Tile>,
        /// The sum over its steps.
        pub cost: Float,
    }
    rt::record!(TilePath, 82, "TilePath", tiles : Array < Tile >, cost : Float);

    // <std>/path.nsl:86
    /// A search that can be spread over frames. It has its own copy of the map.
    #[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
    pub struct PathSearch {
        /// The result, once `continueSearch` has returned `true`.
        pub path: TilePath,
        pub _terrain: TileMap,
        pub _goal: Tile,
        pub _moves: TileMoves,
        /// Tiles to look at, by their index in the map's costs.
        pub _open: PriorityQueue,
        /// A map, so that a short search across a large world is quick and small.
        pub _visits: Map<i64, _PathVisit>,
    }
    rt::record!(
        PathSearch, 71, "PathSearch", path : TilePath, _terrain : TileMap, _goal : Tile,
        _moves : TileMoves, _open : PriorityQueue, _visits : Map < i64, _PathVisit >
    );

    // <std>/path.nsl:99
    /// The cheapest known way to a tile.
    #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
    pub struct _PathVisit {
        pub cost: Float,
        /// The index of the tile before it, or -1 for the start.
        pub from: i64,
        /// Whether no cheaper way can turn up.
        pub settled: bool,
    }
    rt::record!(_PathVisit, 83, "_PathVisit", cost : Float, from : i64, settled : bool);

    /// Each field has its initialiser, unless only a running world can compute that. Then it is blank.
    impl Default for _PathVisit {
        fn default() -> Self {
            Self {
                cost: Default::default(),
                from: Default::default(),
                settled: false,
            }
        }
    }

    impl _PathVisit {
        /// Its default in NSL, where fields have their initialisers.
        fn initial(globals: &Globals) -> Self {
            Self {
                cost: Float::default(),
                from: 0_i64,
                settled: Globals::_PathVisit_settled,
            }
        }
    }

    // <std>/path.nsl:114
    /// Reads a map from one string a row: `#` is a wall, a digit is that cost, and anything else costs 1.
    /// Raises `BadArgument` if the rows differ in length.
    pub(crate) fn parseTileMap(
        rows: &Array<Str>,
        globals: &Globals,
        cx: &mut Cx<'_>,
        depth: Depth,
    ) -> rt::Result<TileMap> {
        const HERE: &rt::Source = &rt::Source {
            function: "parseTileMap",
            file: "<std>/path.nsl",
        };
        let depth = cx.enter(depth).at(HERE, 114)?;
        let mut elements: Array<Str> = <Array<Str>>::default();
        rt::apart(
            &mut || {
                elements
                    .continue_literal(
                        [
                            Str::lit("0"),
                            Str::lit("1"),
                            Str::lit("2"),
                            Str::lit("3"),
                            Str::lit("4"),
                            Str::lit("5"),
                            Str::lit("6"),
                            Str::lit("7"),
                        ],
                        cx,
                    )
                    .at(HERE, 115)?;
                Ok(())
            },
        )?;
        rt::apart(
            &mut || {
                elements
                    .continue_literal([Str::lit("8"), Str::lit("9")], cx)
                    .at(HERE, 115)?;
                Ok(())
            },
        )?;
        let DIGITS: Array<Str> = elements;
        let mut terrain: TileMap = TileMap {
            columns: if rows.length() == 0 {
                0i64
            } else {
                rows.try_get(0).at(HERE, 116)?.length(cx).at(HERE, 116)?
            },
            rows: rows.length(),
            costs: <Array<i64>>::default(),
        };
        for row in rows.iter() {
            cx.step().at(HERE, 117)?;
            if row.length(cx).at(HERE, 118)? != terrain.columns {
                return Err(rt::Trap::throw(rt::BadArgument {}).at(HERE, 118));
            }
            for x in 0i64..terrain.columns {
                cx.step().at(HERE, 119)?;
                let symbol: Str = row.slice(x, x.wrapping_add(1), cx).at(HERE, 120)?;
                let digit: i64 = DIGITS.index_of(&symbol, cx).at(HERE, 121)?;
                terrain
                    .costs
                    .try_push(
                        if rt::equal(&symbol, &Str::lit("#"), cx).at(HERE, 122)? {
                            0i64
                        } else {
                            if digit < 0 { 1i64 } else { digit }
                        },
                        cx,
                    )
                    .at(HERE, 122)?;
            }
        }
        Ok(terrain)
    }

    // <std>/path.nsl:129
    /// What it costs to step onto a tile: 0 for a wall, and outside the map.
    pub(crate) fn tileCost(
        terrain: &TileMap,
        tile: &Tile,
        globals: &Globals,
        cx: &mut Cx<'_>,
        depth: Depth,
    ) -> rt::Result<i64> {
        const HERE: &rt::Source = &rt::Source {
            function: "tileCost",
            file: "<std>/path.nsl",
        };
        let depth = cx.enter(depth).at(HERE, 129)?;
        if tile.x < 0 || tile.x >= terrain.columns || tile.y < 0
            || tile.y >= terrain.rows
        {
            return Ok(0);
        }
        Ok(
            0i64
                .max(
                    *terrain
                        .costs
                        .try_get(
                            tile.y.wrapping_mul(terrain.columns).wrapping_add(tile.x),
                        )
                        .at(HERE, 131)?,
                ),
        )
    }

    // <std>/path.nsl:136
    /// A cheapest path, found within this frame. Among equals, the same arguments always give the same one.
    /// Raises `BadArgument` unless the map has one cost for each tile.
    pub(crate) fn findPath(
        terrain: &TileMap,
        start: &Tile,
        goal: &Tile,
        moves: TileMoves,
        globals: &Globals,
        cx: &mut Cx<'_>,
        depth: Depth,
    ) -> rt::Result<TilePath> {
        const HERE: &rt::Source = &rt::Source {
            function: "findPath",
            file: "<std>/path.nsl",
        };
        let depth = cx.enter(depth).at(HERE, 136)?;
        let mut search: PathSearch = startSearch(
                terrain,
                start,
                goal,
                moves,
                globals,
                cx,
                depth,
            )
            .at(HERE, 137)?;
        let operand: i64 = 1i64.max(terrain.costs.length());
        continueSearch(&mut search, operand, globals, cx, depth).at(HERE, 138)?;
        Ok(search.path.clone())
    }

    // <std>/path.nsl:143
    /// Prepares the search that `findPath` makes, for `continueSearch` to carry out.
    pub(crate) fn startSearch(
        terrain: &TileMap,
        start: &Tile,
        goal: &Tile,
        moves: TileMoves,
        globals: &Globals,
        cx: &mut Cx<'_>,
        depth: Depth,
    ) -> rt::Result<PathSearch> {
        const HERE: &rt::Source = &rt::Source {
            function: "startSearch",
            file: "<std>/path.nsl",
        };
        let depth = cx.enter(depth).at(HERE, 143)?;
        if terrain.columns.min(terrain.rows) < 0
            || Float::from_int(terrain.columns) * Float::from_int(terrain.rows)
                != Float::from_int(terrain.costs.length())
        {
            return Err(rt::Trap::throw(rt::BadArgument {}).at(HERE, 146));
        }
        let mut search: PathSearch = PathSearch::default();
        if tileCost(terrain, start, globals, cx, depth).at(HERE, 149)? == 0
            || tileCost(terrain, goal, globals, cx, depth).at(HERE, 149)? == 0
        {
            return Ok(search);
        }
        search._terrain = terrain.clone();
        search._goal = goal.clone();
        search._moves = moves;
        let operand: _PathVisit = _PathVisit {
            cost: Float::from_int(0),
            from: -1,
            settled: Globals::_PathVisit_settled,
        };
        _pathReach(&mut search, start, &operand, globals, cx, depth).at(HERE, 153)?;
        Ok(search)
    }

    // <std>/path.nsl:158
    /// Looks at up to `tiles` more tiles, and says whether the search is over. Raises `BadArgument` if that is below 1.
    pub(crate) fn continueSearch(
        search: &mut PathSearch,
        tiles: i64,
        globals: &Globals,
        cx: &mut Cx<'_>,
        depth: Depth,
    ) -> rt::Result<bool> {
        const HERE: &rt::Source = &rt::Source {
            function: "continueSearch",
            file: "<std>/path.nsl",
        };
        let depth = cx.enter(depth).at(HERE, 158)?;
        if tiles < 1 {
            return Err(rt::Trap::throw(rt::BadArgument {}).at(HERE, 159));
        }
        let mut left: i64 = tiles;
        'loop1: while left > 0
            && queueSize(&search._open, globals, cx, depth).at(HERE, 161)? > 0
        {
            cx.step().at(HERE, 161)?;
            let index: i64 = queuePop(&mut search._open, globals, cx, depth)
                .at(HERE, 162)?;
            if search._visits.try_get(&index, cx).at(HERE, 164)?.settled {
                continue 'loop1;
            }
            search._visits.try_get_mut(&index, cx).at(HERE, 165)?.settled = true;
            left = left.wrapping_sub(1);
            if rt::equal(
                    &_pathTile(&search._terrain, index, globals, cx, depth)
                        .at(HERE, 167)?,
                    &search._goal,
                    cx,
                )
                .at(HERE, 167)?
            {
                *search = _pathFinished(
                        &_pathTo(&*search, index, globals, cx, depth).at(HERE, 168)?,
                        globals,
                        cx,
                        depth,
                    )
                    .at(HERE, 168)?;
            } else {
                _pathExpand(search, index, globals, cx, depth).at(HERE, 170)?;
            }
        }
        Ok(queueSize(&search._open, globals, cx, depth).at(HERE, 173)? == 0)
    }

    // <std>/path.nsl:177
    /// Offers each neighbour of a tile the way through that tile.
    pub(crate) fn _pathExpand(
        search: &mut PathSearch,
        index: i64,
        globals: &Globals,
        cx: &mut Cx<'_>,
        depth: Depth,
    ) -> rt::Result<()> {
        const HERE: &rt::Source = &rt::Source {
            function: "_pathExpand",
            file: "<std>/path.nsl",
        };
        let depth = cx.enter(depth).at(HERE, 177)?;
        let terrain: TileMap = search._terrain.clone();
        let tile: Tile = _pathTile(&terrain, index, globals, cx, depth).at(HERE, 179)?;
        let soFar: Float = search._visits.try_get(&index, cx).at(HERE, 180)?.cost;
        'loop1: for direction in 0i64..if search._moves == TileMoves::Four {
            4i64
        } else {
            8
        } {
            cx.step().at(HERE, 181)?;
            let next: Tile = Tile {
                x: tile
                    .x
                    .wrapping_add(
                        globals._PATH_STEPS.try_get(direction).at(HERE, 182)?.x,
                    ),
                y: tile
                    .y
                    .wrapping_add(
                        globals._PATH_STEPS.try_get(direction).at(HERE, 182)?.y,
                    ),
            };
            let mut cost: Float = Float::from_int(
                tileCost(&terrain, &next, globals, cx, depth).at(HERE, 183)?,
            );
            if cost == Float::from_int(0) {
                continue 'loop1;
            }
            if next.x != tile.x && next.y != tile.y {
                if tileCost(&terrain, &Tile { x: next.x, y: tile.y }, globals, cx, depth)
                    .at(HERE, 186)? == 0
                {
                    continue 'loop1;
                }
                if tileCost(&terrain, &Tile { x: tile.x, y: next.y }, globals, cx, depth)
                    .at(HERE, 187)? == 0
                {
                    continue 'loop1;
                }
                cost = cost * globals._PATH_DIAGONAL;
            }
            let known: _PathVisit = search
                ._visits
                .get_or(
                    &next.y.wrapping_mul(terrain.columns).wrapping_add(next.x),
                    _PathVisit {
                        cost: Float::from_int(-1),
                        from: -1,
                        settled: Globals::_PathVisit_settled,
                    },
                    cx,
                )
                .at(HERE, 190)?;
            if known.cost < Float::from_int(0)
                || !known.settled && soFar + cost < known.cost
            {
                let operand: _PathVisit = _PathVisit {
                    cost: soFar + cost,
                    from: index,
                    settled: Globals::_PathVisit_settled,
                };
                _pathReach(search, &next, &operand, globals, cx, depth).at(HERE, 192)?;
            }
        }
        Ok(())
    }

    // <std>/path.nsl:197
    pub(crate) fn _pathReach(
        search: &mut PathSearch,
        tile: &Tile,
        visit: &_PathVisit,
        globals: &Globals,
        cx: &mut Cx<'_>,
        depth: Depth,
    ) -> rt::Result<()> {
        const HERE: &rt::Source = &rt::Source {
            function: "_pathReach",
            file: "<std>/path.nsl",
        };
        let depth = cx.enter(depth).at(HERE, 197)?;
        let index: i64 = tile
            .y
            .wrapping_mul(search._terrain.columns)
            .wrapping_add(tile.x);
        search._visits.set(index, visit.clone(), cx).at(HERE, 199)?;
        let across: i64 = rt::int::abs(tile.x.wrapping_sub(search._goal.x));
        let down: i64 = rt::int::abs(tile.y.wrapping_sub(search._goal.y));
        let diagonals: i64 = if search._moves == TileMoves::Four {
            0i64
        } else {
            across.min(down)
        };
        let leastLeft: Float = Float::from_int(
            across.wrapping_add(down).wrapping_sub(2i64.wrapping_mul(diagonals)),
        ) + Float::from_int(diagonals) * globals._PATH_DIAGONAL;
        let operand: _QueueEntry = _QueueEntry {
            priority: visit.cost + leastLeft,
            rank: search._open._pushes.wrapping_neg(),
            item: index,
        };
        _queueInsert(&mut search._open, &operand, globals, cx, depth).at(HERE, 205)?;
        Ok(())
    }

    // <std>/path.nsl:208
    pub(crate) fn _pathTile(
        terrain: &TileMap,
        index: i64,
        globals: &Globals,
        cx: &mut Cx<'_>,
        depth: Depth,
    ) -> rt::Result<Tile> {
        const HERE: &rt::Source = &rt::Source {
            function: "_pathTile",
            file: "<std>/path.nsl",
        };
        let depth = cx.enter(depth).at(HERE, 208)?;
        Ok(Tile {
            x: rt::int::rem(index, terrain.columns).at(HERE, 209)?,
            y: rt::int::div(index, terrain.columns).at(HERE, 209)?,
        })
    }

    // <std>/path.nsl:212
    pub(crate) fn _pathTo(
        search: &PathSearch,
        goal: i64,
        globals: &Globals,
        cx: &mut Cx<'_>,
        depth: Depth,
    ) -> rt::Result<TilePath> {
        const HERE: &rt::Source = &rt::Source {
            function: "_pathTo",
            file: "<std>/path.nsl",
        };
        let depth = cx.enter(depth).at(HERE, 212)?;
        let mut tiles: Array<Tile> = <Array<Tile>>::default();
        {
            let mut index: i64 = goal;
            while index >= 0 {
                cx.step().at(HERE, 214)?;
                {
                    tiles
                        .try_push(
                            _pathTile(&search._terrain, index, globals, cx, depth)
                                .at(HERE, 215)?,
                            cx,
                        )
                        .at(HERE, 215)?;
                }
                index = search._visits.try_get(&index, cx).at(HERE, 214)?.from;
            }
        }
        tiles.try_reverse(cx).at(HERE, 217)?;
        Ok(TilePath {
            tiles: tiles.clone(),
            cost: search._visits.try_get(&goal, cx).at(HERE, 218)?.cost,
        })
    }

    // <std>/path.nsl:222
    /// A search that holds nothing but its result.
    pub(crate) fn _pathFinished(
        path: &TilePath,
        globals: &Globals,
        cx: &mut Cx<'_>,
        depth: Depth,
    ) -> rt::Result<PathSearch> {
        const HERE: &rt::Source = &rt::Source {
            function: "_pathFinished",
            file: "<std>/path.nsl",
        };
        let depth = cx.enter(depth).at(HERE, 222)?;
        let mut search: PathSearch = PathSearch::default();
        search.path = path.clone();
        Ok(search)
    }

    // calculations.nsl:3
    /// The struct `Pair`.
    #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
    pub struct Pair {
        pub first: i64,
        pub second: Str,
    }
    rt::record!(Pair, 70, "Pair", first : i64, second : Str);

    /// Each field has its initialiser, unless only a running world can compute that. Then it is blank.
    impl Default for Pair {
        fn default() -> Self {
            Self {
                first: Default::default(),
                second: Str::lit("two"),
            }
        }
    }

    impl Pair {
        /// Its default in NSL, where fields have their initialisers.
        fn initial(globals: &Globals) -> Self {
            Self {
                first: 0_i64,
                second: globals.Pair_second.clone(),
            }
        }
    }

    // calculations.nsl:5
    pub(crate) fn calculate(
        n: i64,
        globals: &Globals,
        cx: &mut Cx<'_>,
        depth: Depth,
    ) -> rt::Result<Str> {
        const HERE: &rt::Source = &rt::Source {
            function: "calculate",
            file: "calculations.nsl",
        };
        let depth = cx.enter(depth).at(HERE, 5)?;
        Ok(
            rt::text(&[&ints(n, globals, cx, depth).at(HERE, 6)?], cx)
                .at(HERE, 6)?
                .try_concat(&Str::lit(" "), cx)
                .at(HERE, 6)?
                .try_concat(
                    &rt::text(
                            &[
                                &floats(
                                        Float::from_int(n).divide(Float::from_int(37)).at(HERE, 6)?,
                                        globals,
                                        cx,
                                        depth,
                                    )
                                    .at(HERE, 6)?,
                            ],
                            cx,
                        )
                        .at(HERE, 6)?,
                    cx,
                )
                .at(HERE, 6)?
                .try_concat(&Str::lit(" "), cx)
                .at(HERE, 6)?
                .try_concat(
                    &rt::text(
                            &[
                                &vectors(
                                        Float::from_int(n).divide(Float::from_int(11)).at(HERE, 6)?,
                                        globals,
                                        cx,
                                        depth,
                                    )
                                    .at(HERE, 6)?,
                            ],
                            cx,
                        )
                        .at(HERE, 6)?,
                    cx,
                )
                .at(HERE, 6)?
                .try_concat(&Str::lit(" "), cx)
                .at(HERE, 6)?
                .try_concat(
                    &rt::text(&[&collections(n, globals, cx, depth).at(HERE, 6)?], cx)
                        .at(HERE, 6)?,
                    cx,
                )
                .at(HERE, 6)?
                .try_concat(&Str::lit(" "), cx)
                .at(HERE, 6)?
                .try_concat(&texts(n, globals, cx, depth).at(HERE, 6)?, cx)
                .at(HERE, 6)?,
        )
    }

    // calculations.nsl:9
    pub(crate) fn ints(
        n: i64,
        globals: &Globals,
        cx: &mut Cx<'_>,
        depth: Depth,
    ) -> rt::Result<i64> {
        const HERE: &rt::Source = &rt::Source {
            function: "ints",
            file: "calculations.nsl",
        };
        let depth = cx.enter(depth).at(HERE, 9)?;
        let mixed: i64 = rt::int::rem(
                rt::int::div(n.wrapping_mul(7919).wrapping_sub(3), 5).at(HERE, 10)?,
                1000,
            )
            .at(HERE, 10)?
            .wrapping_add(
                rt::int::ushr(rt::int::shr(rt::int::shl(n, 40), 3), 2) & 65535
                    | 9i64 ^ !n,
            );
        Ok(
            rt::int::abs(mixed.wrapping_neg())
                .wrapping_add(n.min(30))
                .wrapping_add(n.max(60))
                .wrapping_add(rt::int::clamp(n, 40, 70).at(HERE, 11)?)
                .wrapping_add(rt::int::sign(50i64.wrapping_sub(n)))
                .wrapping_add(Key::Enter as i64),
        )
    }

    // calculations.nsl:14
    pub(crate) fn floats(
        x: Float,
        globals: &Globals,
        cx: &mut Cx<'_>,
        depth: Depth,
    ) -> rt::Result<Float> {
        const HERE: &rt::Source = &rt::Source {
            function: "floats",
            file: "calculations.nsl",
        };
        let depth = cx.enter(depth).at(HERE, 14)?;
        let whole: Float = x.floor() + x.ceil() + x.round() + (-x).abs()
            + x.min(Float::from_int(1)) + x.max(Float::from_int(2))
            + x.clamped(Float::from_int(1), Float::from_int(2)).at(HERE, 15)? + x.sign();
        let waves: Float = rt::math::sin(x) + rt::math::cos(x) + rt::math::tan(x)
            + rt::math::asin(x - Float::from_int(1))
            + rt::math::acos(x - Float::from_int(1)) + rt::math::atan(x)
            + rt::math::atan2(x, -const { Float::lit("1.5707963267") });
        Ok(
            whole + waves + x.sqrt().at(HERE, 17)?
                + x
                    .lerp(
                        const { Float::lit("3.1415926537") },
                        const { Float::lit("0.25") },
                    ) + rt::math::exp(x.remainder(Float::from_int(3)).at(HERE, 17)?)
                + rt::math::log(x + Float::from_int(1)).at(HERE, 17)?
                + rt::math::pow(x, const { Float::lit("1.5") }).at(HERE, 17)?
                + x.squared().divide(Float::from_int(3)).at(HERE, 17)?,
        )
    }

    // calculations.nsl:20
    pub(crate) fn vectors(
        x: Float,
        globals: &Globals,
        cx: &mut Cx<'_>,
        depth: Depth,
    ) -> rt::Result<Vec3> {
        const HERE: &rt::Source = &rt::Source {
            function: "vectors",
            file: "calculations.nsl",
        };
        let depth = cx.enter(depth).at(HERE, 20)?;
        let a: Vec2 = Vec2::new(x, Float::from_int(1));
        let b: Vec2 = -a
            .lerp(
                Vec2::new(Float::from_int(-2), x).normalize(),
                const { Float::lit("0.5") },
            ) * Float::from_int(2);
        let c: Vec3 = (Float::from_int(2)
            * Vec3::new(a.length(), a.dot(b), b.length_squared()))
            .divide(Float::from_int(3))
            .at(HERE, 23)?;
        let mut sum: Vec3 = c
            .cross(Vec3::new(a.distance(b), a.cross(b), a.angle_to(b)).normalize());
        if (a - b).length_up_to(Float::from_int(9)) < Float::from_int(9)
            && (a - b).square_up_to(Float::from_int(50)) < Float::from_int(50)
            && c.length_up_to(Float::from_int(99)) < Float::from_int(99)
        {
            sum.z = sum.z + c.length_squared();
        }
        Ok(
            sum.lerp(c, const { Float::lit("0.1") })
                + Vec3::new(
                    sum.distance(c),
                    (sum - c)
                        .length_squared()
                        .remainder(Float::from_int(7))
                        .at(HERE, 26)?,
                    Float::from_int(0),
                ),
        )
    }

    // calculations.nsl:29
    pub(crate) fn collections(
        n: i64,
        globals: &Globals,
        cx: &mut Cx<'_>,
        depth: Depth,
    ) -> rt::Result<Array<i64>> {
        const HERE: &rt::Source = &rt::Source {
            function: "collections",
            file: "calculations.nsl",
        };
        let depth = cx.enter(depth).at(HERE, 29)?;
        let mut items: Array<i64> = <Array<i64>>::filled(3, n, cx)
            .at(HERE, 30)?
            .try_concat(&<Array<i64>>::literal([5, 1, 4], cx).at(HERE, 30)?, cx)
            .at(HERE, 30)?;
        let operand: i64 = items.try_pop().at(HERE, 31)?;
        let result: i64 = items.remove_at(0, cx).at(HERE, 31)?;
        items.try_push(operand.wrapping_add(result), cx).at(HERE, 31)?;
        items.try_insert(1, items.index_of(&5i64, cx).at(HERE, 32)?, cx).at(HERE, 32)?;
        items.try_remove(&{ 1 }, cx).at(HERE, 33)?;
        rt::shuffle(&mut items, cx).at(HERE, 34)?;
        items.try_append(&items.slice(1, 3, cx).at(HERE, 35)?, cx).at(HERE, 35)?;
        *items.try_get_mut(0).at(HERE, 36)? = (*items.try_get(0).at(HERE, 36)?)
            .wrapping_sub(
                if items.try_contains(&5i64, cx).at(HERE, 36)? { 1i64 } else { 2 },
            );
        items.try_sort(cx).at(HERE, 37)?;
        items.try_reverse(cx).at(HERE, 38)?;
        let mut table: Map<Pair, Array<i64>> = <Map<Pair, Array<i64>>>::default();
        let index: Pair = Pair {
            first: n,
            second: globals.Pair_second.clone(),
        };
        let value: Array<i64> = items.clone();
        table.set(index.clone(), value, cx).at(HERE, 40)?;
        let index_: Pair = Pair {
            first: 0,
            second: Str::lit("zero"),
        };
        table.set(index_.clone(), <Array<i64>>::default(), cx).at(HERE, 41)?;
        let index_2: Pair = Pair {
            first: n,
            second: globals.Pair_second.clone(),
        };
        let operand_: i64 = table
            .try_keys(cx)
            .at(HERE, 42)?
            .length()
            .wrapping_add(table.try_values(cx).at(HERE, 42)?.length());
        table
            .try_get_mut(&index_2, cx)
            .at(HERE, 42)?
            .try_push(operand_, cx)
            .at(HERE, 42)?;
        let mut result_: bool = table
            .has(
                &Pair {
                    first: 1,
                    second: globals.Pair_second.clone(),
                },
                cx,
            )
            .at(HERE, 43)?;
        if !result_ {
            let mut result_2: bool = rt::equal(&table, &table, cx).at(HERE, 43)?;
            if result_2 {
                let result_3: bool = table
                    .try_remove(
                        &Pair {
                            first: 0,
                            second: Str::lit("zero"),
                        },
                        cx,
                    )
                    .at(HERE, 43)?;
                result_2 = !result_3;
            }
            result_ = result_2;
        }
        if result_ {
            table.clear();
        }
        items.clear();
        Ok(
            table
                .get_or(
                    &Pair {
                        first: n,
                        second: globals.Pair_second.clone(),
                    },
                    items.clone(),
                    cx,
                )
                .at(HERE, 45)?,
        )
    }

    // calculations.nsl:48
    pub(crate) fn texts(
        n: i64,
        globals: &Globals,
        cx: &mut Cx<'_>,
        depth: Depth,
    ) -> rt::Result<Str> {
        const HERE: &rt::Source = &rt::Source {
            function: "texts",
            file: "calculations.nsl",
        };
        let depth = cx.enter(depth).at(HERE, 48)?;
        let mut elements: Array<Str> = <Array<Str>>::default();
        rt::apart(
            &mut || {
                elements
                    .continue_literal(
                        [
                            Str::lit("a"),
                            Str::lit("b"),
                            Str::lit("c"),
                            Str::lit("d"),
                            Str::lit("e"),
                            Str::lit("f"),
                            Str::lit("g"),
                            Str::lit("h"),
                        ],
                        cx,
                    )
                    .at(HERE, 49)?;
                Ok(())
            },
        )?;
        rt::apart(
            &mut || {
                elements
                    .continue_literal(
                        [Str::lit("größe"), rt::text(&[&n], cx).at(HERE, 49)?],
                        cx,
                    )
                    .at(HERE, 49)?;
                Ok(())
            },
        )?;
        let words: Array<Str> = elements;
        let mut line: Str = words
            .try_get(rt::int::rem(n, 10).at(HERE, 50)?)
            .at(HERE, 50)?
            .clone()
            .try_concat(&Str::lit(","), cx)
            .at(HERE, 50)?
            .try_concat(
                &rt::text(
                        &[
                            &Pair {
                                first: n,
                                second: globals.Pair_second.clone(),
                            },
                        ],
                        cx,
                    )
                    .at(HERE, 50)?,
                cx,
            )
            .at(HERE, 50)?;
        line.try_append(
                &if line.contains_text(&Str::lit("ö"), cx).at(HERE, 51)?
                    || rt::compare(&line, &Str::lit("c"), cx).at(HERE, 51)?
                        < rt::Ordering::Equal
                {
                    Str::lit("!")
                } else {
                    Str::lit("?")
                },
                cx,
            )
            .at(HERE, 51)?;
        let mut caught: rt::Caught = rt::Caught('try1: {
            return Ok(
                match match match line.split_by(&Str::lit(","), cx).at(HERE, 53) {
                    Ok(value) => value,
                    Err(trap) => break 'try1 Some(trap),
                }
                    .try_get(
                        match rt::int::rem(n, 4).at(HERE, 53) {
                            Ok(value) => value,
                            Err(trap) => break 'try1 Some(trap),
                        },
                    )
                    .at(HERE, 53)
                {
                    Ok(value) => value,
                    Err(trap) => break 'try1 Some(trap),
                }
                    .slice(
                        0,
                        match rt::int::rem(
                                match line.length(cx).at(HERE, 53) {
                                    Ok(value) => value,
                                    Err(trap) => break 'try1 Some(trap),
                                },
                                2,
                            )
                            .at(HERE, 53)
                        {
                            Ok(value) => value,
                            Err(trap) => break 'try1 Some(trap),
                        },
                        cx,
                    )
                    .at(HERE, 53)
                {
                    Ok(value) => value,
                    Err(trap) => break 'try1 Some(trap),
                },
            );
            None
        });
        if caught.is::<rt::IndexOutOfBounds>() {
            return Ok(line);
        } else {
            caught.pass_on()?;
        }
        unreachable!()
    }

    /// The params and constants, and every object as it was at the end of the last frame.
    #[derive(Default)]
    pub struct Globals {
        pub FPS: i64,
        pub IS_LOUD: bool,
        pub LANDS: Array<Str>,
        pub MOTTO: Str,
        pub PACE: Float,
        pub PILGRIMS: i64,
        pub _PATH_DIAGONAL: Float,
        pub _PATH_STEPS: Array<Tile>,
        pub Arrows_sender: Client,
        pub KeyDown_sender: Client,
        pub KeyUp_sender: Client,
        pub Pair_second: Str,
        pub PointerDown_sender: Client,
        pub PointerMove_sender: Client,
        pub PointerUp_sender: Client,
        pub Pray_sender: Client,
        pub Relic_size: Vec3,
        Shrine: rt::Table<Shrine>,
        Candle: rt::Table<Candle>,
        Mule: rt::Table<Mule>,
        Pilgrim: rt::Table<Pilgrim>,
        Visitor: rt::Table<Visitor>,
        Warden: rt::Table<Warden>,
        Test: rt::Table<Test>,
    }

    impl Globals {
        // keepsake.nsl:12
        pub const Relic_age: i64 = 1;

        // <std>/path.nsl:104
        /// Whether no cheaper way can turn up.
        pub const _PathVisit_settled: bool = false;

        fn FPS(globals: &Globals, cx: &mut Cx<'_>, depth: Depth) -> rt::Result<i64> {
            const HERE: &rt::Source = &rt::Source {
                function: "FPS",
                file: "keepsake.nsl",
            };
            Ok(30)
        }

        // keepsake.nsl:9
        fn IS_LOUD(
            globals: &Globals,
            cx: &mut Cx<'_>,
            depth: Depth,
        ) -> rt::Result<bool> {
            const HERE: &rt::Source = &rt::Source {
                function: "IS_LOUD",
                file: "keepsake.nsl",
            };
            Ok(true)
        }

        // keepsake.nsl:22
        fn LANDS(
            globals: &Globals,
            cx: &mut Cx<'_>,
            depth: Depth,
        ) -> rt::Result<Array<Str>> {
            const HERE: &rt::Source = &rt::Source {
                function: "LANDS",
                file: "keepsake.nsl",
            };
            Ok(
                <Array<
                    Str,
                >>::literal([Str::lit("main"), Str::lit("north"), Str::lit("süd")], cx)
                    .at(HERE, 22)?,
            )
        }

        // keepsake.nsl:8
        fn MOTTO(globals: &Globals, cx: &mut Cx<'_>, depth: Depth) -> rt::Result<Str> {
            const HERE: &rt::Source = &rt::Source {
                function: "MOTTO",
                file: "keepsake.nsl",
            };
            Ok(Str::lit("onward"))
        }

        // keepsake.nsl:7
        fn PACE(globals: &Globals, cx: &mut Cx<'_>, depth: Depth) -> rt::Result<Float> {
            const HERE: &rt::Source = &rt::Source {
                function: "PACE",
                file: "keepsake.nsl",
            };
            Ok(const { Float::lit("0.75") })
        }

        // keepsake.nsl:6
        fn PILGRIMS(
            globals: &Globals,
            cx: &mut Cx<'_>,
            depth: Depth,
        ) -> rt::Result<i64> {
            const HERE: &rt::Source = &rt::Source {
                function: "PILGRIMS",
                file: "keepsake.nsl",
            };
            Ok(3)
        }

        // <std>/path.nsl:107
        fn _PATH_DIAGONAL(
            globals: &Globals,
            cx: &mut Cx<'_>,
            depth: Depth,
        ) -> rt::Result<Float> {
            const HERE: &rt::Source = &rt::Source {
                function: "_PATH_DIAGONAL",
                file: "<std>/path.nsl",
            };
            Ok(Float::from_int(2).sqrt().at(HERE, 107)?)
        }

        // <std>/path.nsl:108
        fn _PATH_STEPS(
            globals: &Globals,
            cx: &mut Cx<'_>,
            depth: Depth,
        ) -> rt::Result<Array<Tile>> {
            const HERE: &rt::Source = &rt::Source {
                function: "_PATH_STEPS",
                file: "<std>/path.nsl",
            };
            Ok(
                <Array<
                    Tile,
                >>::literal(
                        [
                            Tile { x: 1, y: 0 },
                            Tile { x: 0, y: 1 },
                            Tile { x: -1, y: 0 },
                            Tile { x: 0, y: -1 },
                            Tile { x: 1, y: 1 },
                            Tile { x: -1, y: 1 },
                            Tile { x: -1, y: -1 },
                            Tile { x: 1, y: -1 },
                        ],
                        cx,
                    )
                    .at(HERE, 108)?,
            )
        }

        fn Arrows_sender(
            globals: &Globals,
            cx: &mut Cx<'_>,
            depth: Depth,
        ) -> rt::Result<Client> {
            const HERE: &rt::Source = &rt::Source {
                function: "Arrows.sender",
                file: "keepsake.nsl",
            };
            Ok(Client::default())
        }

        fn KeyDown_sender(
            globals: &Globals,
            cx: &mut Cx<'_>,
            depth: Depth,
        ) -> rt::Result<Client> {
            const HERE: &rt::Source = &rt::Source {
                function: "KeyDown.sender",
                file: "keepsake.nsl",
            };
            Ok(Client::default())
        }

        fn KeyUp_sender(
            globals: &Globals,
            cx: &mut Cx<'_>,
            depth: Depth,
        ) -> rt::Result<Client> {
            const HERE: &rt::Source = &rt::Source {
                function: "KeyUp.sender",
                file: "keepsake.nsl",
            };
            Ok(Client::default())
        }

        // calculations.nsl:3
        fn Pair_second(
            globals: &Globals,
            cx: &mut Cx<'_>,
            depth: Depth,
        ) -> rt::Result<Str> {
            const HERE: &rt::Source = &rt::Source {
                function: "Pair.second",
                file: "calculations.nsl",
            };
            Ok(Str::lit("two"))
        }

        fn PointerDown_sender(
            globals: &Globals,
            cx: &mut Cx<'_>,
            depth: Depth,
        ) -> rt::Result<Client> {
            const HERE: &rt::Source = &rt::Source {
                function: "PointerDown.sender",
                file: "keepsake.nsl",
            };
            Ok(Client::default())
        }

        fn PointerMove_sender(
            globals: &Globals,
            cx: &mut Cx<'_>,
            depth: Depth,
        ) -> rt::Result<Client> {
            const HERE: &rt::Source = &rt::Source {
                function: "PointerMove.sender",
                file: "keepsake.nsl",
            };
            Ok(Client::default())
        }

        fn PointerUp_sender(
            globals: &Globals,
            cx: &mut Cx<'_>,
            depth: Depth,
        ) -> rt::Result<Client> {
            const HERE: &rt::Source = &rt::Source {
                function: "PointerUp.sender",
                file: "keepsake.nsl",
            };
            Ok(Client::default())
        }

        fn Pray_sender(
            globals: &Globals,
            cx: &mut Cx<'_>,
            depth: Depth,
        ) -> rt::Result<Client> {
            const HERE: &rt::Source = &rt::Source {
                function: "Pray.sender",
                file: "keepsake.nsl",
            };
            Ok(Client::default())
        }

        // keepsake.nsl:12
        fn Relic_size(
            globals: &Globals,
            cx: &mut Cx<'_>,
            depth: Depth,
        ) -> rt::Result<Vec3> {
            const HERE: &rt::Source = &rt::Source {
                function: "Relic.size",
                file: "keepsake.nsl",
            };
            Ok(Vec3::new(Float::from_int(1), Float::from_int(0), Float::from_int(0)))
        }
    }

    impl rt::Globals for Globals {
        fn compute(
            &mut self,
            settings: &rt::Settings,
            cx: &mut Cx<'_>,
            depth: Depth,
        ) -> rt::Result<()> {
            self.FPS = match settings.param("FPS") {
                Some(value) => value,
                None => Self::FPS(self, cx, depth)?,
            };
            self.IS_LOUD = match settings.param("IS_LOUD") {
                Some(value) => value,
                None => Self::IS_LOUD(self, cx, depth)?,
            };
            self.LANDS = Self::LANDS(self, cx, depth)?;
            self.MOTTO = match settings.param("MOTTO") {
                Some(value) => value,
                None => Self::MOTTO(self, cx, depth)?,
            };
            self.PACE = match settings.param("PACE") {
                Some(value) => value,
                None => Self::PACE(self, cx, depth)?,
            };
            self.PILGRIMS = match settings.param("PILGRIMS") {
                Some(value) => value,
                None => Self::PILGRIMS(self, cx, depth)?,
            };
            self._PATH_DIAGONAL = Self::_PATH_DIAGONAL(self, cx, depth)?;
            self._PATH_STEPS = Self::_PATH_STEPS(self, cx, depth)?;
            self.Arrows_sender = Self::Arrows_sender(self, cx, depth)?;
            self.KeyDown_sender = Self::KeyDown_sender(self, cx, depth)?;
            self.KeyUp_sender = Self::KeyUp_sender(self, cx, depth)?;
            self.Pair_second = Self::Pair_second(self, cx, depth)?;
            self.PointerDown_sender = Self::PointerDown_sender(self, cx, depth)?;
            self.PointerMove_sender = Self::PointerMove_sender(self, cx, depth)?;
            self.PointerUp_sender = Self::PointerUp_sender(self, cx, depth)?;
            self.Pray_sender = Self::Pray_sender(self, cx, depth)?;
            self.Relic_size = Self::Relic_size(self, cx, depth)?;
            Ok(())
        }

        fn populate(&self, cx: &mut Cx<'_>, depth: Depth) -> rt::Result<()> {
            const HERE: &rt::Source = &rt::Source {
                function: "the top level",
                file: "keepsake.nsl",
            };
            let globals = self;
            Warden::new(globals, cx, depth).at(HERE, 210)?;
            Ok(())
        }

        fn fps(&self) -> i64 {
            self.FPS
        }

        fn answer(
            &self,
            method: &str,
            target: Ref,
            asked: &mut rt::Asked<'_>,
            cx: &mut Cx<'_>,
            depth: Depth,
        ) -> rt::Result<()> {
            let globals = self;
            match method {
                "Shrine.giftsAbove" => {
                    let argument1: i64 = asked.argument();
                    asked
                        .reply(
                            &globals
                                .Shrine
                                .read(&target, cx)?
                                .giftsAbove(argument1, globals, cx, depth)?,
                        );
                }
                _ => {}
            }
            Ok(())
        }
    }

    pub mod definition {
        use ::nsl_runtime::abi::v1::{self as rt, schema::*};

        /// The compiled program.
        pub static PROGRAM: rt::Program = rt::Definition {
            name: "keepsake",
            fingerprint: 0x0fff855a56aaf1165884688aaef8f69f,
            params: &[
                Field("FPS", Type::Int),
                Field("IS_LOUD", Type::Bool),
                Field("MOTTO", Type::String),
                Field("PACE", Type::Float),
                Field("PILGRIMS", Type::Int),
            ],
            schema: Schema {
                enums: &[
                    Enum {
                        name: "Key",
                        members: &[
                            "Space",
                            "Enter",
                            "Escape",
                            "Tab",
                            "Backspace",
                            "Shift",
                            "Control",
                            "Alt",
                            "Left",
                            "Right",
                            "Up",
                            "Down",
                            "A",
                            "B",
                            "C",
                            "D",
                            "E",
                            "F",
                            "G",
                            "H",
                            "I",
                            "J",
                            "K",
                            "L",
                            "M",
                            "N",
                            "O",
                            "P",
                            "Q",
                            "R",
                            "S",
                            "T",
                            "U",
                            "V",
                            "W",
                            "X",
                            "Y",
                            "Z",
                            "Digit0",
                            "Digit1",
                            "Digit2",
                            "Digit3",
                            "Digit4",
                            "Digit5",
                            "Digit6",
                            "Digit7",
                            "Digit8",
                            "Digit9",
                            "Minus",
                            "Equal",
                            "Comma",
                            "Period",
                            "Slash",
                        ],
                    },
                    Enum {
                        name: "Mood",
                        members: &["Calm", "Weary", "Lost"],
                    },
                    Enum {
                        name: "PointerButton",
                        members: &["Left", "Middle", "Right"],
                    },
                    Enum {
                        name: "TileMoves",
                        members: &["Four", "Eight"],
                    },
                ],
                records: &[
                    Record {
                        name: "Arrows",
                        number: 64,
                        kind: RecordKind::Input,
                        fields: &[
                            Field("direction", Type::Vec2),
                            Field("sender", Type::Client),
                        ],
                    },
                    Record {
                        name: "Astray",
                        number: 65,
                        kind: RecordKind::Exception,
                        fields: &[Field("mood", Type::Enum(1))],
                    },
                    Record {
                        name: "Blessed",
                        number: 66,
                        kind: RecordKind::Event,
                        fields: &[Field("who", Type::Client), Field("times", Type::Int)],
                    },
                    Record {
                        name: "Gift",
                        number: 67,
                        kind: RecordKind::Message,
                        fields: &[
                            Field("relic", Type::Record(77)),
                            Field(
                                "notes",
                                Type::Map(&Type::String, &Type::Array(&Type::Int)),
                            ),
                            Field("from", Type::Ref("Walker")),
                            Field("owner", Type::Client),
                        ],
                    },
                    Record {
                        name: "KeyDown",
                        number: 68,
                        kind: RecordKind::Input,
                        fields: &[
                            Field("key", Type::Enum(0)),
                            Field("sender", Type::Client),
                        ],
                    },
                    Record {
                        name: "KeyUp",
                        number: 69,
                        kind: RecordKind::Input,
                        fields: &[
                            Field("key", Type::Enum(0)),
                            Field("sender", Type::Client),
                        ],
                    },
                    Record {
                        name: "Pair",
                        number: 70,
                        kind: RecordKind::Struct,
                        fields: &[
                            Field("first", Type::Int),
                            Field("second", Type::String),
                        ],
                    },
                    Record {
                        name: "PathSearch",
                        number: 71,
                        kind: RecordKind::Struct,
                        fields: &[
                            Field("path", Type::Record(82)),
                            Field("_terrain", Type::Record(81)),
                            Field("_goal", Type::Record(80)),
                            Field("_moves", Type::Enum(3)),
                            Field("_open", Type::Record(76)),
                            Field("_visits", Type::Map(&Type::Int, &Type::Record(83))),
                        ],
                    },
                    Record {
                        name: "PointerDown",
                        number: 72,
                        kind: RecordKind::Input,
                        fields: &[
                            Field("at", Type::Vec2),
                            Field("button", Type::Enum(2)),
                            Field("sender", Type::Client),
                        ],
                    },
                    Record {
                        name: "PointerMove",
                        number: 73,
                        kind: RecordKind::Input,
                        fields: &[Field("at", Type::Vec2), Field("sender", Type::Client)],
                    },
                    Record {
                        name: "PointerUp",
                        number: 74,
                        kind: RecordKind::Input,
                        fields: &[
                            Field("at", Type::Vec2),
                            Field("button", Type::Enum(2)),
                            Field("sender", Type::Client),
                        ],
                    },
                    Record {
                        name: "Pray",
                        number: 75,
                        kind: RecordKind::Input,
                        fields: &[
                            Field("times", Type::Int),
                            Field("words", Type::String),
                            Field("sender", Type::Client),
                        ],
                    },
                    Record {
                        name: "PriorityQueue",
                        number: 76,
                        kind: RecordKind::Struct,
                        fields: &[
                            Field("_entries", Type::Array(&Type::Record(84))),
                            Field("_pushes", Type::Int),
                        ],
                    },
                    Record {
                        name: "Relic",
                        number: 77,
                        kind: RecordKind::Struct,
                        fields: &[
                            Field("name", Type::String),
                            Field("age", Type::Int),
                            Field("size", Type::Vec3),
                        ],
                    },
                    Record {
                        name: "Rumour",
                        number: 78,
                        kind: RecordKind::Message,
                        fields: &[Field("heard", Type::Int)],
                    },
                    Record {
                        name: "Secret",
                        number: 79,
                        kind: RecordKind::Event,
                        fields: &[Field("number", Type::Int)],
                    },
                    Record {
                        name: "Tile",
                        number: 80,
                        kind: RecordKind::Struct,
                        fields: &[Field("x", Type::Int), Field("y", Type::Int)],
                    },
                    Record {
                        name: "TileMap",
                        number: 81,
                        kind: RecordKind::Struct,
                        fields: &[
                            Field("columns", Type::Int),
                            Field("rows", Type::Int),
                            Field("costs", Type::Array(&Type::Int)),
                        ],
                    },
                    Record {
                        name: "TilePath",
                        number: 82,
                        kind: RecordKind::Struct,
                        fields: &[
                            Field("tiles", Type::Array(&Type::Record(80))),
                            Field("cost", Type::Float),
                        ],
                    },
                    Record {
                        name: "_PathVisit",
                        number: 83,
                        kind: RecordKind::Struct,
                        fields: &[
                            Field("cost", Type::Float),
                            Field("from", Type::Int),
                            Field("settled", Type::Bool),
                        ],
                    },
                    Record {
                        name: "_QueueEntry",
                        number: 84,
                        kind: RecordKind::Struct,
                        fields: &[
                            Field("priority", Type::Float),
                            Field("rank", Type::Int),
                            Field("item", Type::Int),
                        ],
                    },
                ],
                classes: &[
                    Class {
                        name: "Candle",
                        kind: ClassKind::Ordinary,
                        fields: &[Field("frames", Type::Int)],
                        shared: &[],
                        interfaces: &[],
                        receives: &[],
                        execute: Execute::Routine(0),
                    },
                    Class {
                        name: "Mule",
                        kind: ClassKind::Ordinary,
                        fields: &[Field("load", Type::Array(&Type::Record(77)))],
                        shared: &[0],
                        interfaces: &[],
                        receives: &[],
                        execute: Execute::None,
                    },
                    Class {
                        name: "Pilgrim",
                        kind: ClassKind::Ordinary,
                        fields: &[
                            Field("pos", Type::Vec2),
                            Field("number", Type::Int),
                            Field("steps", Type::Int),
                            Field("shrine", Type::Ref("Shrine")),
                            Field("mule", Type::Ref("Mule")),
                            Field("mood", Type::Enum(1)),
                            Field("stepsHere", Type::Int),
                        ],
                        shared: &[0, 2],
                        interfaces: &["Walker"],
                        receives: &[67, 78],
                        execute: Execute::Routine(2),
                    },
                    Class {
                        name: "Shrine",
                        kind: ClassKind::Ordinary,
                        fields: &[
                            Field("pos", Type::Vec2),
                            Field("radius", Type::Float),
                            Field("gifts", Type::Int),
                        ],
                        shared: &[],
                        interfaces: &[],
                        receives: &[8, 67],
                        execute: Execute::Routine(4),
                    },
                    Class {
                        name: "Visitor",
                        kind: ClassKind::Ordinary,
                        fields: &[Field("pos", Type::Vec2), Field("prayers", Type::Int)],
                        shared: &[],
                        interfaces: &[],
                        receives: &[64, 75],
                        execute: Execute::Routine(5),
                    },
                    Class {
                        name: "Warden",
                        kind: ClassKind::Server,
                        fields: &[
                            Field("shrine", Type::Ref("Shrine")),
                            Field(
                                "visitors",
                                Type::Map(&Type::Client, &Type::Ref("Visitor")),
                            ),
                        ],
                        shared: &[],
                        interfaces: &[],
                        receives: &[9, 10, 11, 12],
                        execute: Execute::Routine(6),
                    },
                    Class {
                        name: "a visitor's prayers add up",
                        kind: ClassKind::Test,
                        fields: &[],
                        shared: &[],
                        interfaces: &[],
                        receives: &[],
                        execute: Execute::Routine(7),
                    },
                ],
                routines: &[
                    Routine {
                        name: "Candle.execute",
                        file: "keepsake.nsl",
                        points: &[
                            ResumePoint {
                                line: 63,
                                locals: &[],
                                operands: &[],
                                callee: None,
                            },
                        ],
                    },
                    Routine {
                        name: "Pilgrim.climb",
                        file: "keepsake.nsl",
                        points: &[
                            ResumePoint {
                                line: 113,
                                locals: &[
                                    Field("height", Type::Int),
                                    Field("marks", Type::Array(&Type::Int)),
                                    Field("mark", Type::Int),
                                ],
                                operands: &[Type::Array(&Type::Int), Type::Int],
                                callee: None,
                            },
                            ResumePoint {
                                line: 115,
                                locals: &[
                                    Field("height", Type::Int),
                                    Field("marks", Type::Array(&Type::Int)),
                                ],
                                operands: &[Type::Int],
                                callee: Some(1),
                            },
                        ],
                    },
                    Routine {
                        name: "Pilgrim.execute",
                        file: "keepsake.nsl",
                        points: &[
                            ResumePoint {
                                line: 90,
                                locals: &[Field("tour", Type::Int)],
                                operands: &[Type::Int],
                                callee: Some(1),
                            },
                            ResumePoint {
                                line: 90,
                                locals: &[Field("tour", Type::Int)],
                                operands: &[Type::Int],
                                callee: None,
                            },
                            ResumePoint {
                                line: 94,
                                locals: &[
                                    Field("tour", Type::Int),
                                    Field("astray", Type::Record(65)),
                                ],
                                operands: &[],
                                callee: None,
                            },
                            ResumePoint {
                                line: 98,
                                locals: &[Field("tour", Type::Int)],
                                operands: &[],
                                callee: Some(3),
                            },
                            ResumePoint {
                                line: 103,
                                locals: &[Field("tour", Type::Int)],
                                operands: &[],
                                callee: None,
                            },
                        ],
                    },
                    Routine {
                        name: "Pilgrim.wander",
                        file: "keepsake.nsl",
                        points: &[
                            ResumePoint {
                                line: 121,
                                locals: &[
                                    Field("count", Type::Int),
                                    Field("name", Type::String),
                                    Field("tolls", Type::Array(&Type::Int)),
                                ],
                                operands: &[
                                    Type::Map(&Type::String, &Type::Array(&Type::Int)),
                                ],
                                callee: None,
                            },
                            ResumePoint {
                                line: 124,
                                locals: &[
                                    Field("count", Type::Int),
                                    Field("search", Type::Record(71)),
                                ],
                                operands: &[],
                                callee: None,
                            },
                        ],
                    },
                    Routine {
                        name: "Shrine.execute",
                        file: "keepsake.nsl",
                        points: &[
                            ResumePoint {
                                line: 42,
                                locals: &[],
                                operands: &[],
                                callee: None,
                            },
                        ],
                    },
                    Routine {
                        name: "Visitor.execute",
                        file: "keepsake.nsl",
                        points: &[
                            ResumePoint {
                                line: 155,
                                locals: &[],
                                operands: &[],
                                callee: None,
                            },
                            ResumePoint {
                                line: 160,
                                locals: &[Field("pray", Type::Record(75))],
                                operands: &[],
                                callee: None,
                            },
                        ],
                    },
                    Routine {
                        name: "Warden.execute",
                        file: "keepsake.nsl",
                        points: &[
                            ResumePoint {
                                line: 185,
                                locals: &[],
                                operands: &[],
                                callee: None,
                            },
                        ],
                    },
                    Routine {
                        name: "test \"a visitor's prayers add up\"",
                        file: "keepsake.nsl",
                        points: &[
                            ResumePoint {
                                line: 215,
                                locals: &[
                                    Field("visitor", Type::Ref("Visitor")),
                                    Field("ann", Type::Client),
                                ],
                                operands: &[],
                                callee: None,
                            },
                            ResumePoint {
                                line: 218,
                                locals: &[
                                    Field("visitor", Type::Ref("Visitor")),
                                    Field("ann", Type::Client),
                                ],
                                operands: &[],
                                callee: None,
                            },
                        ],
                    },
                ],
            },
            tests: &[
                rt::Test {
                    title: "a visitor's prayers add up",
                    file: "keepsake.nsl",
                    line: 212,
                    create: rt::create_blank::<super::Test>,
                },
            ],
            wait_lists: &[&[8, 67]],
            messages: &[
                (64, rt::Parcel::read::<super::Arrows>),
                (65, rt::Parcel::read::<super::Astray>),
                (66, rt::Parcel::read::<super::Blessed>),
                (67, rt::Parcel::read::<super::Gift>),
                (68, rt::Parcel::read::<super::KeyDown>),
                (69, rt::Parcel::read::<super::KeyUp>),
                (72, rt::Parcel::read::<super::PointerDown>),
                (73, rt::Parcel::read::<super::PointerMove>),
                (74, rt::Parcel::read::<super::PointerUp>),
                (75, rt::Parcel::read::<super::Pray>),
                (78, rt::Parcel::read::<super::Rumour>),
                (79, rt::Parcel::read::<super::Secret>),
            ],
            initial_records: &[
                (
                    64,
                    |globals, out| rt::write_initial(
                        super::Arrows::initial,
                        globals,
                        out,
                    ),
                ),
                (
                    67,
                    |globals, out| rt::write_initial(super::Gift::initial, globals, out),
                ),
                (
                    68,
                    |globals, out| rt::write_initial(
                        super::KeyDown::initial,
                        globals,
                        out,
                    ),
                ),
                (
                    69,
                    |globals, out| rt::write_initial(super::KeyUp::initial, globals, out),
                ),
                (
                    70,
                    |globals, out| rt::write_initial(super::Pair::initial, globals, out),
                ),
                (
                    72,
                    |globals, out| rt::write_initial(
                        super::PointerDown::initial,
                        globals,
                        out,
                    ),
                ),
                (
                    73,
                    |globals, out| rt::write_initial(
                        super::PointerMove::initial,
                        globals,
                        out,
                    ),
                ),
                (
                    74,
                    |globals, out| rt::write_initial(
                        super::PointerUp::initial,
                        globals,
                        out,
                    ),
                ),
                (
                    75,
                    |globals, out| rt::write_initial(super::Pray::initial, globals, out),
                ),
                (
                    77,
                    |globals, out| rt::write_initial(super::Relic::initial, globals, out),
                ),
                (
                    83,
                    |globals, out| rt::write_initial(
                        super::_PathVisit::initial,
                        globals,
                        out,
                    ),
                ),
            ],
            columns: &[
                rt::new_column::<super::Candle>,
                rt::new_column::<super::Mule>,
                rt::new_column::<super::Pilgrim>,
                rt::new_column::<super::Shrine>,
                rt::new_column::<super::Visitor>,
                rt::new_column::<super::Warden>,
                rt::new_column::<super::Test>,
            ],
            globals: rt::new_globals::<super::Globals>,
            deep_calls: true,
            travels: true,
            sources: &[
                (
                    "keepsake.nsl",
                    "// A world that uses all of the language, so that whatever is stored of it, or generated from it, holds all that can be.\nimport std.controls;\nimport std.path;\nimport \"calculations.nsl\";\n\nparam int PILGRIMS = 3;\nparam float PACE = 0.75;\nparam string MOTTO = \"onward\";\nparam bool IS_LOUD = true;\n\nenum Mood { Calm, Weary, Lost }\nstruct Relic { string name; int age = 1; vec3 size = vec3(1, 0, 0); }\nexception Astray { Mood mood; }\nmessage Gift { Relic relic; map<string, int[]> notes; Walker from; client owner; }\nmessage Rumour { int heard; }\ninput Pray { int times; string words; }\nevent Blessed { client who; int times; }\nevent Secret { int number; }\n\nnative \"scales.rs\" { float weigh(Relic[] relics, map<string, int> tolls); }\n\nconst string[] LANDS = [\"main\", \"north\", \"süd\"];\n\ninterface Walker {\n    public var vec2 pos;\n    int distance();\n    receives Gift;\n}\n\nclass Shrine {\n    public var vec2 pos = vec2(5, 5);\n    public var float radius = 2;\n    public var int gifts;\n\n    int giftsAbove(int least) {\n        if gifts < least { throw Astray(Mood.Weary); }\n        return gifts - least;\n    }\n\n    void execute() {\n        loop {\n            wait Gift, Ended timeout 7;\n            receive all {\n                Gift as gift {\n                    gifts += len(gift.notes) + gift.relic.age;\n                    if here(gift.from) { gifts += gift.from.distance() % 2 + int(gift.from.pos.x) % 2; }\n                    watch(new Candle(gift.relic.age));\n                }\n                Ended as ended { if ended.who is Candle { gifts++; } }\n            }\n        }\n    }\n}\n\nclass Candle {\n    var int frames;\n\n    constructor(int length) { frames = 3 + length % 20; }\n\n    draw { }\n\n    void execute() {\n        yield frames;\n        quit;\n    }\n}\n\nclass Mule {\n    public var Relic[] load = [Relic(\"bell\"), Relic(\"comb\", 40, vec3(1, 2, 3))];\n}\n\nclass Pilgrim implements Walker {\n    public var vec2 pos;\n    var int number, steps;\n    var Shrine shrine, Mule mule;\n    var Mood mood;\n    transient var int stepsHere = 0;\n\n    constructor(Shrine goal, int place) {\n        shrine = goal;\n        number = place;\n        mule = new Mule();\n    }\n\n    int distance() { return steps; }\n\n    void execute() {\n        for var int tour = 1; true; tour++ {\n            try {\n                const int climbed = 100 * tour + climb(2 + number % 2) + await shrine.giftsAbove(tour);\n                if IS_LOUD { print(\"pilgrim\", number, \"ends tour\", tour, \"in\", region(), \"with\", climbed, MOTTO); }\n            } catch Astray as astray {\n                mood = astray.mood;\n                yield 2;\n            } catch {\n                mood = Mood.Lost;\n            }\n            wander(inout steps);\n            send(shrine, Gift(mule.load[tour % 2], notes(), previous, null));\n            // Nobody takes these, so a mailbox is never empty.\n            if tour < 3 { send(previous, Rumour(tour)); }\n            if tour < 0 { receive Rumour { } else { receive Gift { } } }\n            migrate LANDS[(tour + number) % len(LANDS)] with [mule];\n        }\n    }\n\n    int climb(int height) {\n        if height == 0 { return stepsHere; }\n        const int[] marks = [height, steps];\n        for mark in marks {\n            pos += rotate(vec2(PACE, 0), rand(TWO_PI));\n            stepsHere += mark % 3;\n            yield 1 + rand(2);\n        }\n        return height + climb(height - 1);\n    }\n\n    void wander(inout int count) {\n        for name, tolls in notes() {\n            count += len(name) + len(tolls);\n            yield;\n        }\n        var search = startSearch(parseTileMap([\"..#.\", \".3..\", \"#...\"]), Tile(0, 0), Tile(3, 0), TileMoves.Eight);\n        while not continueSearch(inout search, 2) { yield; }\n        count += len(search.path.tiles);\n    }\n\n    map<string, int[]> notes() {\n        var map<string, int[]> written;\n        written[region()] = [steps, number];\n        written[\"weight\"] = [int(weigh(mule.load, tolls()))];\n        return written;\n    }\n\n    draw {\n        layer(1);\n        circle(pos, 1, mood == Mood.Calm ? rgb(0, 1, 0.5) : hsv(0.1, 1, 1), 0.1);\n        polygon([pos, pos + vec2(1, 0), pos + vec2(0, 1)], fade(0xffffff, 0.5));\n        if visible(shrine) and controlled(shrine) { line(pos, shrine.pos, 0x808080); }\n    }\n}\n\nmap<string, int> tolls() {\n    var map<string, int> table;\n    for i, land in LANDS { table[land] = i; }\n    return table;\n}\n\nclass Visitor {\n    public var vec2 pos;\n    public var int prayers;\n\n    void execute() {\n        loop {\n            wait;\n            receive all Arrows as arrows { pos += arrows.direction; }\n            receive all Pray as pray {\n                prayers += pray.times;\n                emit Blessed(pray.sender, prayers);\n                if pray.words == \"away\" { migrate \"north\"; }\n            }\n        }\n    }\n\n    draw {\n        if not controlled() { return; }\n        camera(pos, vec2(40, 30));\n        background(0x101010);\n        screen(vec2(0, 0));\n        rect(vec2(4, 4), vec2(80, 20), 0x303030);\n        text(vec2(8, 14), viewer(), 12, 0xffffff, 0);\n    }\n}\n\nserver class Warden {\n    var Shrine shrine = new Shrine();\n    var map<client, Visitor> visitors;\n\n    constructor() {\n        for i in 0..PILGRIMS { new Pilgrim(shrine, i); }\n    }\n\n    void execute() {\n        loop {\n            wait timeout 25;\n            receive all {\n                ClientJoined as joined { admit(joined.who); }\n                ClientLeft as left { visitors.remove(left.who); }\n                ClientDeparted as departed { print(departed.who, \"goes to\", departed.to); }\n                ClientArrived as arrived { view(arrived.who, arrived.controls); }\n            } else {\n                print(\"calculated\", calculate(frame()));\n            }\n        }\n    }\n\n    void admit(client who) {\n        visitors[who] = new Visitor();\n        control(who, visitors[who]);\n        emit Secret(rand(1000)) to who;\n        switch who.name {\n            case \"ann\" { viewAll(who); hide(who, shrine); }\n            case \"cy\" { release(who, visitors[who]); transfer(who, \"süd\"); }\n            case \"eve\" { kick(who, \"not today\"); }\n            default { show(who, shrine); }\n        }\n    }\n}\n\nnew Warden();\n\ntest \"a visitor's prayers add up\" {\n    const Visitor visitor = new Visitor();\n    const client ann = join(\"ann\");\n    yield;\n    control(ann, visitor);\n    submit(ann, Pray(2, \"please\"));\n    yield 3;\n    assert visitor.prayers == 2, \"they were not heard\";\n    leave(ann);\n}\n",
                ),
                (
                    "<std>/controls.nsl",
                    "// std.controls: the inputs that a viewer makes of a player's keyboard and pointer.\n//\n// Like any input, each goes to the objects that the player controls and whose classes receive it. A viewer sends only\n// those that some class receives.\n\n/// A key, by its place on a US keyboard: `W` is the key above `S` whatever is printed on it.\nenum Key {\n    Space, Enter, Escape, Tab, Backspace, Shift, Control, Alt,\n    Left, Right, Up, Down,\n    A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T, U, V, W, X, Y, Z,\n    Digit0, Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9,\n    Minus, Equal, Comma, Period, Slash,\n}\n\n/// A touch counts as `Left`.\nenum PointerButton { Left, Middle, Right }\n\n/// Where the arrow keys, or W, A, S and D, now point: a vector of length 1, or zero. Up is `vec2(0, -1)`.\ninput Arrows { vec2 direction; }\n/// A key was pressed. Holding it does not repeat this.\ninput KeyDown { Key key; }\n/// A key was let go.\ninput KeyUp { Key key; }\n/// The pointer is over another place in the world.\ninput PointerMove { vec2 at; }\n/// A button was pressed over a place in the world.\ninput PointerDown { vec2 at; PointerButton button; }\n/// A button was let go.\ninput PointerUp { vec2 at; PointerButton button; }\n\ntest \"a script that leaves out the button means the left one\" {\n    var PointerDown click;\n    assert click.button == PointerButton.Left;\n}\n",
                ),
                (
                    "<std>/path.nsl",
                    "// std.path: cheapest paths across a map of tiles, by A*, and the priority queue that it uses.\n\n/// Holds `int` items, such as indices, and gives them back least priority first. Its default value is empty.\nstruct PriorityQueue {\n    /// A binary heap.\n    _QueueEntry[] _entries;\n    int _pushes;\n}\n\nstruct _QueueEntry {\n    float priority;\n    /// Decides between equal priorities.\n    int rank;\n    int item;\n}\n\n/// Adds an item. Items of equal priority come out in the order in which they went in.\nvoid queuePush(inout PriorityQueue queue, int item, float priority) {\n    _queueInsert(inout queue, _QueueEntry(priority, queue._pushes, item));\n}\n\n/// Takes the item of least priority. Raises `IndexOutOfBounds` if there is none.\nint queuePop(inout PriorityQueue queue) {\n    const int item = queue._entries[0].item;\n    const _QueueEntry last = queue._entries.pop();\n    const int size = queueSize(queue);\n    var int hole = 0;\n    for var int child = 1; child < size; child = 2 * hole + 1 {\n        if child + 1 < size and _queuedBefore(queue._entries[child + 1], queue._entries[child]) { child++; }\n        if _queuedBefore(last, queue._entries[child]) { break; }\n        queue._entries[hole] = queue._entries[child];\n        hole = child;\n    }\n    if size > 0 { queue._entries[hole] = last; }\n    return item;\n}\n\n/// The number of items.\nint queueSize(PriorityQueue queue) {\n    return len(queue._entries);\n}\n\nvoid _queueInsert(inout PriorityQueue queue, _QueueEntry entry) {\n    var int hole = len(queue._entries);\n    queue._entries.push(entry);\n    while hole > 0 and _queuedBefore(entry, queue._entries[(hole - 1) / 2]) {\n        queue._entries[hole] = queue._entries[(hole - 1) / 2];\n        hole = (hole - 1) / 2;\n    }\n    queue._entries[hole] = entry;\n    queue._pushes++;\n}\n\nbool _queuedBefore(_QueueEntry a, _QueueEntry b) {\n    return a.priority < b.priority or a.priority == b.priority and a.rank < b.rank;\n}\n\n/// A column and a row.\nstruct Tile { int x; int y; }\n\n/// A rectangle of tiles, from `Tile(0, 0)`.\nstruct TileMap {\n    int columns;\n    int rows;\n    /// What it costs to step onto each tile, row by row. Zero or less is a wall.\n    int[] costs;\n}\n\n/// The steps that a path may take.\nenum TileMoves {\n    /// Along rows and columns.\n    Four,\n    /// Diagonally too, at √2 times the cost, but never past the corner of a wall.\n    Eight,\n}\n\n/// The result of a search.\nstruct TilePath {\n    /// From the start to the goal, with both. Empty if there is no way, or either is a wall or outside the map.\n    Tile[] tiles;\n    /// The sum over its steps.\n    float cost;\n}\n\n/// A search that can be spread over frames. It has its own copy of the map.\nstruct PathSearch {\n    /// The result, once `continueSearch` has returned `true`.\n    TilePath path;\n    TileMap _terrain;\n    Tile _goal;\n    TileMoves _moves;\n    /// Tiles to look at, by their index in the map's costs.\n    PriorityQueue _open;\n    /// A map, so that a short search across a large world is quick and small.\n    map<int, _PathVisit> _visits;\n}\n\n/// The cheapest known way to a tile.\nstruct _PathVisit {\n    float cost;\n    /// The index of the tile before it, or -1 for the start.\n    int from;\n    /// Whether no cheaper way can turn up.\n    bool settled = false;\n}\n\nconst float _PATH_DIAGONAL = sqrt(2);\nconst Tile[] _PATH_STEPS = [\n    Tile(1, 0), Tile(0, 1), Tile(-1, 0), Tile(0, -1), Tile(1, 1), Tile(-1, 1), Tile(-1, -1), Tile(1, -1),\n];\n\n/// Reads a map from one string a row: `#` is a wall, a digit is that cost, and anything else costs 1.\n/// Raises `BadArgument` if the rows differ in length.\nTileMap parseTileMap(string[] rows) {\n    const string[] DIGITS = [\"0\", \"1\", \"2\", \"3\", \"4\", \"5\", \"6\", \"7\", \"8\", \"9\"];\n    var terrain = TileMap(len(rows) == 0 ? 0 : len(rows[0]), len(rows), []);\n    for row in rows {\n        if len(row) != terrain.columns { throw BadArgument(); }\n        for x in 0..terrain.columns {\n            const string symbol = row.slice(x, x + 1);\n            const int digit = DIGITS.indexOf(symbol);\n            terrain.costs.push(symbol == \"#\" ? 0 : digit < 0 ? 1 : digit);\n        }\n    }\n    return terrain;\n}\n\n/// What it costs to step onto a tile: 0 for a wall, and outside the map.\nint tileCost(TileMap terrain, Tile tile) {\n    if tile.x < 0 or tile.x >= terrain.columns or tile.y < 0 or tile.y >= terrain.rows { return 0; }\n    return max(0, terrain.costs[tile.y * terrain.columns + tile.x]);\n}\n\n/// A cheapest path, found within this frame. Among equals, the same arguments always give the same one.\n/// Raises `BadArgument` unless the map has one cost for each tile.\nTilePath findPath(TileMap terrain, Tile start, Tile goal, TileMoves moves) {\n    var search = startSearch(terrain, start, goal, moves);\n    continueSearch(inout search, max(1, len(terrain.costs)));\n    return search.path;\n}\n\n/// Prepares the search that `findPath` makes, for `continueSearch` to carry out.\nPathSearch startSearch(TileMap terrain, Tile start, Tile goal, TileMoves moves) {\n    // In floats, because a product of huge sides must not wrap round to the right number.\n    if min(terrain.columns, terrain.rows) < 0 or float(terrain.columns) * terrain.rows != len(terrain.costs) {\n        throw BadArgument();\n    }\n    var PathSearch search;\n    if tileCost(terrain, start) == 0 or tileCost(terrain, goal) == 0 { return search; }\n    search._terrain = terrain;\n    search._goal = goal;\n    search._moves = moves;\n    _pathReach(inout search, start, _PathVisit(0, -1));\n    return search;\n}\n\n/// Looks at up to `tiles` more tiles, and says whether the search is over. Raises `BadArgument` if that is below 1.\nbool continueSearch(inout PathSearch search, int tiles) {\n    if tiles < 1 { throw BadArgument(); }\n    var int left = tiles;\n    while left > 0 and queueSize(search._open) > 0 {\n        const int index = queuePop(inout search._open);\n        // A tile is queued again whenever a cheaper way to it turns up.\n        if search._visits[index].settled { continue; }\n        search._visits[index].settled = true;\n        left--;\n        if _pathTile(search._terrain, index) == search._goal {\n            search = _pathFinished(_pathTo(search, index));\n        } else {\n            _pathExpand(inout search, index);\n        }\n    }\n    return queueSize(search._open) == 0;\n}\n\n/// Offers each neighbour of a tile the way through that tile.\nvoid _pathExpand(inout PathSearch search, int index) {\n    const TileMap terrain = search._terrain;\n    const Tile tile = _pathTile(terrain, index);\n    const float soFar = search._visits[index].cost;\n    for direction in 0..(search._moves == TileMoves.Four ? 4 : 8) {\n        const Tile next = Tile(tile.x + _PATH_STEPS[direction].x, tile.y + _PATH_STEPS[direction].y);\n        var float cost = tileCost(terrain, next);\n        if cost == 0 { continue; }\n        if next.x != tile.x and next.y != tile.y {\n            if tileCost(terrain, Tile(next.x, tile.y)) == 0 { continue; }\n            if tileCost(terrain, Tile(tile.x, next.y)) == 0 { continue; }\n            cost *= _PATH_DIAGONAL;\n        }\n        const _PathVisit known = search._visits.get(next.y * terrain.columns + next.x, _PathVisit(-1, -1));\n        if known.cost < 0 or not known.settled and soFar + cost < known.cost {\n            _pathReach(inout search, next, _PathVisit(soFar + cost, index));\n        }\n    }\n}\n\nvoid _pathReach(inout PathSearch search, Tile tile, _PathVisit visit) {\n    const int index = tile.y * search._terrain.columns + tile.x;\n    search._visits[index] = visit;\n    const int across = abs(tile.x - search._goal.x);\n    const int down = abs(tile.y - search._goal.y);\n    const int diagonals = search._moves == TileMoves.Four ? 0 : min(across, down);\n    const float leastLeft = across + down - 2 * diagonals + diagonals * _PATH_DIAGONAL;\n    // Newest first among equals: on open ground that heads straight for the goal instead of fanning out.\n    _queueInsert(inout search._open, _QueueEntry(visit.cost + leastLeft, -search._open._pushes, index));\n}\n\nTile _pathTile(TileMap terrain, int index) {\n    return Tile(index % terrain.columns, index / terrain.columns);\n}\n\nTilePath _pathTo(PathSearch search, int goal) {\n    var Tile[] tiles;\n    for var int index = goal; index >= 0; index = search._visits[index].from {\n        tiles.push(_pathTile(search._terrain, index));\n    }\n    tiles.reverse();\n    return TilePath(tiles, search._visits[goal].cost);\n}\n\n/// A search that holds nothing but its result.\nPathSearch _pathFinished(TilePath path) {\n    var PathSearch search;\n    search.path = path;\n    return search;\n}\n\ntest \"a queue gives the least priority first, and equals in order of arrival\" {\n    var PriorityQueue queue;\n    for item, priority in [3, -1, 2.5, 3, -1, 3] { queuePush(inout queue, item, priority); }\n    var int[] items;\n    while queueSize(queue) > 0 { items.push(queuePop(inout queue)); }\n    assert items == [1, 4, 2, 0, 3, 5];\n    try {\n        queuePop(inout queue);\n        assert false, \"popped from an empty queue\";\n    } catch IndexOutOfBounds { }\n}\n\ntest \"a map is read from text\" {\n    const TileMap terrain = parseTileMap([\".#7\", \"é0 \"]);\n    assert terrain == TileMap(3, 2, [1, 0, 7, 1, 0, 1]);\n    assert tileCost(terrain, Tile(2, 0)) == 7;\n    assert tileCost(terrain, Tile(3, 0)) == 0 and tileCost(terrain, Tile(0, -1)) == 0;\n    try {\n        parseTileMap([\"..\", \".\"]);\n        assert false, \"accepted ragged rows\";\n    } catch BadArgument { }\n}\n\ntest \"a path goes round what costs more than the detour\" {\n    assert findPath(parseTileMap([\".2.\", \"...\"]), Tile(0, 0), Tile(2, 0), TileMoves.Four)\n        == TilePath([Tile(0, 0), Tile(1, 0), Tile(2, 0)], 3);\n    assert findPath(parseTileMap([\".4.\", \"...\"]), Tile(0, 0), Tile(2, 0), TileMoves.Four)\n        == TilePath([Tile(0, 0), Tile(0, 1), Tile(1, 1), Tile(2, 1), Tile(2, 0)], 4);\n}\n\ntest \"a diagonal step cuts no corner\" {\n    assert findPath(parseTileMap([\"..\", \"..\"]), Tile(0, 0), Tile(1, 1), TileMoves.Eight).cost == sqrt(2);\n    assert findPath(parseTileMap([\".#\", \"..\"]), Tile(0, 0), Tile(1, 1), TileMoves.Eight).cost == 2;\n    assert len(findPath(parseTileMap([\".#\", \"#.\"]), Tile(0, 0), Tile(1, 1), TileMoves.Eight).tiles) == 0;\n}\n\ntest \"there is no path to or from a wall, the outside or a closed room\" {\n    const TileMap terrain = parseTileMap([\".#.\"]);\n    for other in [Tile(1, 0), Tile(2, 0), Tile(3, 0), Tile(0, -1)] {\n        assert findPath(terrain, Tile(0, 0), other, TileMoves.Eight) == TilePath([], 0);\n        assert findPath(terrain, other, Tile(0, 0), TileMoves.Eight) == TilePath([], 0);\n    }\n    assert findPath(terrain, Tile(0, 0), Tile(0, 0), TileMoves.Four) == TilePath([Tile(0, 0)], 0);\n    assert findPath(parseTileMap([]), Tile(0, 0), Tile(0, 0), TileMoves.Four) == TilePath([], 0);\n}\n\ntest \"a map needs one cost for each tile\" {\n    for terrain in [TileMap(2, 2, [1, 1, 1]), TileMap(-1, -1, [1]), TileMap(1 << 32, 1 << 32, [])] {\n        try {\n            findPath(terrain, Tile(0, 0), Tile(0, 0), TileMoves.Four);\n            assert false, \"accepted \" + terrain;\n        } catch BadArgument { }\n    }\n}\n\ntest \"on open ground a search looks only at the tiles of its path\" {\n    const TileMap field = TileMap(50, 50, array(2500, 1));\n    for moves in [TileMoves.Four, TileMoves.Eight] {\n        var search = startSearch(field, Tile(3, 45), Tile(40, 20), moves);\n        var int calls = 1;\n        while not continueSearch(inout search, 1) { calls++; }\n        assert calls == len(search.path.tiles);\n        assert continueSearch(inout search, 1) and search.path == findPath(field, Tile(3, 45), Tile(40, 20), moves);\n    }\n}\n",
                ),
                (
                    "calculations.nsl",
                    "// Every built-in function and operator, on numbers that change from frame to frame.\n\nstruct Pair { int first; string second = \"two\"; }\n\nstring calculate(int n) {\n    return str(ints(n)) + \" \" + floats(n / 37.0) + \" \" + vectors(n / 11.0) + \" \" + collections(n) + \" \" + texts(n);\n}\n\nint ints(int n) {\n    const int mixed = (n * 7919 - 3) / 5 % 1000 + (n << 40 >> 3 >>> 2 & 0xFFFF | 9 ^ ~n);\n    return abs(-mixed) + min(n, 30) + max(n, 60) + clamp(n, 40, 70) + sign(50 - n) + int(Key.Enter);\n}\n\nfloat floats(float x) {\n    const float whole = floor(x) + ceil(x) + round(x) + abs(-x) + min(x, 1) + max(x, 2) + clamp(x, 1, 2) + sign(x);\n    const float waves = sin(x) + cos(x) + tan(x) + asin(x - 1) + acos(x - 1) + atan(x) + atan2(x, -HALF_PI);\n    return whole + waves + sqrt(x) + lerp(x, PI, 0.25) + exp(x % 3) + log(x + 1) + pow(x, 1.5) + x * x / float(3);\n}\n\nvec3 vectors(float x) {\n    const vec2 a = vec2(x, 1);\n    const vec2 b = -lerp(a, normalize(vec2(-2, x)), 0.5) * 2;\n    const vec3 c = 2 * vec3(len(a), dot(a, b), lenSq(b)) / 3;\n    var vec3 sum = cross(c, normalize(vec3(dist(a, b), cross(a, b), angleTo(a, b))));\n    if dist(a, b) < 9 and lenSq(a - b) < 50 and len(c) < 99 { sum.z += dot(c, c); }\n    return lerp(sum, c, 0.1) + vec3(dist(sum, c), lenSq(sum - c) % 7, 0);\n}\n\nint[] collections(int n) {\n    var int[] items = array(3, n) + [5, 1, 4];\n    items.push(items.pop() + items.removeAt(0));\n    items.insert(1, items.indexOf(5));\n    items.remove(1);\n    items.shuffle();\n    items += items.slice(1, 3);\n    items[0] -= items.contains(5) ? 1 : 2;\n    items.sort();\n    items.reverse();\n    var map<Pair, int[]> table;\n    table[Pair(n)] = items;\n    table[Pair(0, \"zero\")] = [];\n    table[Pair(n)].push(len(table.keys()) + len(table.values()));\n    if table.has(Pair(1)) or table == table and not table.remove(Pair(0, \"zero\")) { table.clear(); }\n    items.clear();\n    return table.get(Pair(n), items);\n}\n\nstring texts(int n) {\n    const string[] words = [\"a\", \"b\", \"c\", \"d\", \"e\", \"f\", \"g\", \"h\", \"größe\", str(n)];\n    var string line = words[n % 10] + \",\" + Pair(n);\n    line += line.contains(\"ö\") or line < \"c\" ? \"!\" : \"?\";\n    try {\n        return line.split(\",\")[n % 4].slice(0, len(line) % 2);\n    } catch IndexOutOfBounds {\n        return line;\n    }\n}\n",
                ),
                (
                    "scales.rs",
                    "pub fn weigh(relics: Array<Relic>, tolls: Map<Str, i64>) -> Float {\n    let load: Float = relics.iter().map(|relic| relic.size.length() + Float::from_int(relic.age)).sum();\n    load * Float::lit(\"1.5\") + Float::from_int(tolls.iter().map(|(land, toll)| land.len() as i64 * toll).sum())\n}\n",
                ),
            ],
        }
            .program();
    }
}

#[allow(
    nonstandard_style,
    unused,
    missing_docs,
    missing_debug_implementations,
    unreachable_pub
)]
#[allow(bindings_with_variant_name, double_negations, unused_comparisons)]
#[allow(
    clippy::all,
    clippy::pedantic,
    clippy::nursery,
    clippy::restriction,
    rustdoc::all
)]
mod api {
    use ::nsl_runtime::abi::v1::{
        self as rt, Array, Client, Float, Map, Ref, Str, Vec2, Vec3,
    };
    use ::nsl_runtime as nsl;

    use super::generated::{self as inner, _PathVisit, _QueueEntry};
    pub use super::generated::{
        Mood, Key, PointerButton, TileMoves, Arrows, Astray, Blessed, Gift, KeyDown,
        KeyUp, Pair, PathSearch, PointerDown, PointerMove, PointerUp, Pray,
        PriorityQueue, Relic, Rumour, Secret, Tile, TileMap, TilePath,
    };

    /// The NSL program `keepsake`.
    #[derive(Clone, Copy, Debug)]
    pub enum Keepsake {}

    impl Keepsake {
        /// Sets up a world, to start it or to load it.
        #[inline]
        pub fn builder() -> KeepsakeBuilder {
            KeepsakeBuilder(Default::default())
        }
    }

    impl nsl::Script for Keepsake {
        type Constants<'a> = KeepsakeConstants<'a>;
        const PROGRAM: &'static nsl::Program = &super::PROGRAM;

        #[inline]
        fn constants(view: nsl::View<'_, Self>) -> KeepsakeConstants<'_> {
            KeepsakeConstants(rt::constants_of(view))
        }
    }
    impl nsl::Message<Keepsake> for Arrows {}
    impl nsl::Input<Keepsake> for Arrows {}
    impl nsl::Event<Keepsake> for Blessed {}
    impl nsl::Message<Keepsake> for Gift {}
    impl nsl::Message<Keepsake> for KeyDown {}
    impl nsl::Input<Keepsake> for KeyDown {}
    impl nsl::Message<Keepsake> for KeyUp {}
    impl nsl::Input<Keepsake> for KeyUp {}
    impl nsl::Message<Keepsake> for PointerDown {}
    impl nsl::Input<Keepsake> for PointerDown {}
    impl nsl::Message<Keepsake> for PointerMove {}
    impl nsl::Input<Keepsake> for PointerMove {}
    impl nsl::Message<Keepsake> for PointerUp {}
    impl nsl::Input<Keepsake> for PointerUp {}
    impl nsl::Message<Keepsake> for Pray {}
    impl nsl::Input<Keepsake> for Pray {}
    impl nsl::Message<Keepsake> for Rumour {}
    impl nsl::Event<Keepsake> for Secret {}

    /// Sets up a world. A param that is not set has its default.
    #[derive(Clone, Debug)]
    #[must_use]
    pub struct KeepsakeBuilder(rt::Builder<Keepsake>);
    rt::builder!(KeepsakeBuilder, Keepsake);

    impl KeepsakeBuilder {
        /// Sets the param `PILGRIMS`.
        #[inline]
        pub fn pilgrims(mut self, value: i64) -> Self {
            self.0.set("PILGRIMS", value);
            self
        }

        /// Sets the param `PACE`.
        #[inline]
        pub fn pace(mut self, value: impl Into<Float>) -> Self {
            self.0.set("PACE", value.into());
            self
        }

        /// Sets the param `MOTTO`.
        #[inline]
        pub fn motto(mut self, value: &str) -> Self {
            self.0.set("MOTTO", Str::from(value));
            self
        }

        /// Sets the param `IS_LOUD`.
        #[inline]
        pub fn is_loud(mut self, value: bool) -> Self {
            self.0.set("IS_LOUD", value);
            self
        }

        /// Sets the param `FPS`.
        #[inline]
        pub fn fps(mut self, value: i64) -> Self {
            self.0.set("FPS", value);
            self
        }
    }

    /// The params and constants of a world.
    #[derive(Clone, Copy)]
    pub struct KeepsakeConstants<'a>(&'a inner::Globals);

    impl<'a> KeepsakeConstants<'a> {
        /// The value of `PILGRIMS`.
        #[inline]
        pub fn pilgrims(self) -> i64 {
            self.0.PILGRIMS
        }

        /// The value of `PACE`.
        #[inline]
        pub fn pace(self) -> Float {
            self.0.PACE
        }

        /// The value of `MOTTO`.
        #[inline]
        pub fn motto(self) -> &'a str {
            self.0.MOTTO.as_str()
        }

        /// The value of `IS_LOUD`.
        #[inline]
        pub fn is_loud(self) -> bool {
            self.0.IS_LOUD
        }

        /// The value of `LANDS`.
        #[inline]
        pub fn lands(self) -> &'a [Str] {
            self.0.LANDS.as_slice()
        }

        /// The value of `FPS`.
        #[inline]
        pub fn fps(self) -> i64 {
            self.0.FPS
        }
    }

    impl ::core::fmt::Debug for KeepsakeConstants<'_> {
        #[inline]
        fn fmt(&self, out: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
            out.debug_struct("KeepsakeConstants").finish_non_exhaustive()
        }
    }

    /// The class `Shrine`.
    ///
    /// A view's `all::<Shrine>()` and `get::<Shrine>(id)` give a [`ShrineObject`].
    #[derive(Clone, Copy, Debug)]
    pub enum Shrine {}

    /// A living [`Shrine`] in a view.
    #[derive(Clone, Copy)]
    pub struct ShrineObject<'a>(rt::Seen<'a, inner::Shrine>);
    rt::object!(ShrineObject, Shrine, Keepsake, inner::Shrine, id, before, lerp);

    impl<'a> ShrineObject<'a> {
        /// The field `pos`.
        #[inline]
        pub fn pos(self) -> Vec2 {
            self.0.state().pos
        }

        /// The field `radius`.
        #[inline]
        pub fn radius(self) -> Float {
            self.0.state().radius
        }

        /// The field `gifts`.
        #[inline]
        pub fn gifts(self) -> i64 {
            self.0.state().gifts
        }

        /// Calls the read-only method `giftsAbove`.
        #[inline]
        pub fn gifts_above(self, least: i64) -> ::core::result::Result<i64, nsl::Fault> {
            self.0
                .call(|state, globals, cx, depth| {
                    state.giftsAbove(least, globals, cx, depth)
                })
        }
    }

    /// The class `Candle`.
    ///
    /// A view's `all::<Candle>()` and `get::<Candle>(id)` give a [`CandleObject`].
    #[derive(Clone, Copy, Debug)]
    pub enum Candle {}

    /// A living [`Candle`] in a view.
    #[derive(Clone, Copy)]
    pub struct CandleObject<'a>(rt::Seen<'a, inner::Candle>);
    rt::object!(CandleObject, Candle, Keepsake, inner::Candle, id, before, lerp);

    impl<'a> CandleObject<'a> {
        /// The field `frames`.
        #[inline]
        pub fn frames(self) -> i64 {
            self.0.state().frames
        }
    }

    /// The class `Mule`.
    ///
    /// A view's `all::<Mule>()` and `get::<Mule>(id)` give a [`MuleObject`].
    #[derive(Clone, Copy, Debug)]
    pub enum Mule {}

    /// A living [`Mule`] in a view.
    #[derive(Clone, Copy)]
    pub struct MuleObject<'a>(rt::Seen<'a, inner::Mule>);
    rt::object!(MuleObject, Mule, Keepsake, inner::Mule, id, before, lerp);

    impl<'a> MuleObject<'a> {
        /// The field `load`.
        #[inline]
        pub fn load(self) -> &'a [Relic] {
            self.0.state().load.as_slice()
        }
    }

    /// The class `Pilgrim`.
    ///
    /// A view's `all::<Pilgrim>()` and `get::<Pilgrim>(id)` give a [`PilgrimObject`].
    #[derive(Clone, Copy, Debug)]
    pub enum Pilgrim {}

    /// A living [`Pilgrim`] in a view.
    #[derive(Clone, Copy)]
    pub struct PilgrimObject<'a>(rt::Seen<'a, inner::Pilgrim>);
    rt::object!(PilgrimObject, Pilgrim, Keepsake, inner::Pilgrim, id, before, lerp);

    impl<'a> PilgrimObject<'a> {
        /// The field `pos`.
        #[inline]
        pub fn pos(self) -> Vec2 {
            self.0.state().pos
        }

        /// The field `number`.
        #[inline]
        pub fn number(self) -> i64 {
            self.0.state().number
        }

        /// The field `steps`.
        #[inline]
        pub fn steps(self) -> i64 {
            self.0.state().steps
        }

        /// The field `shrine`.
        #[inline]
        pub fn shrine(self) -> Ref {
            self.0.state().shrine
        }

        /// The field `mule`.
        #[inline]
        pub fn mule(self) -> Ref {
            self.0.state().mule
        }

        /// The field `mood`.
        #[inline]
        pub fn mood(self) -> Mood {
            self.0.state().mood
        }

        /// The field `stepsHere`.
        #[inline]
        pub fn steps_here(self) -> i64 {
            self.0.state().stepsHere
        }

        /// Calls the read-only method `distance`.
        #[inline]
        pub fn distance(self) -> ::core::result::Result<i64, nsl::Fault> {
            self.0.call(|state, globals, cx, depth| state.distance(globals, cx, depth))
        }

        /// Calls the read-only method `notes`.
        #[inline]
        pub fn notes(self) -> ::core::result::Result<Map<Str, Array<i64>>, nsl::Fault> {
            self.0.call(|state, globals, cx, depth| state.notes(globals, cx, depth))
        }
    }

    /// The class `Visitor`.
    ///
    /// A view's `all::<Visitor>()` and `get::<Visitor>(id)` give a [`VisitorObject`].
    #[derive(Clone, Copy, Debug)]
    pub enum Visitor {}

    /// A living [`Visitor`] in a view.
    #[derive(Clone, Copy)]
    pub struct VisitorObject<'a>(rt::Seen<'a, inner::Visitor>);
    rt::object!(VisitorObject, Visitor, Keepsake, inner::Visitor, id, before, lerp);

    impl<'a> VisitorObject<'a> {
        /// The field `pos`.
        #[inline]
        pub fn pos(self) -> Vec2 {
            self.0.state().pos
        }

        /// The field `prayers`.
        #[inline]
        pub fn prayers(self) -> i64 {
            self.0.state().prayers
        }
    }

    /// The class `Warden`.
    ///
    /// A view's `all::<Warden>()` and `get::<Warden>(id)` give a [`WardenObject`].
    #[derive(Clone, Copy, Debug)]
    pub enum Warden {}

    /// A living [`Warden`] in a view.
    #[derive(Clone, Copy)]
    pub struct WardenObject<'a>(rt::Seen<'a, inner::Warden>);
    rt::object!(WardenObject, Warden, Keepsake, inner::Warden, id, before, lerp);

    impl<'a> WardenObject<'a> {
        /// The field `shrine`.
        #[inline]
        pub fn shrine(self) -> Ref {
            self.0.state().shrine
        }

        /// The field `visitors`.
        #[inline]
        pub fn visitors(self) -> &'a Map<Client, Ref> {
            &self.0.state().visitors
        }
    }
}

#[path = "native/mod.rs"]
mod native;
