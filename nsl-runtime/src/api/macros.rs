//! The parts of the generated API that are the same for every program.
//!
//! A further method could collide with one that an older crate has for a param or a field, so it needs a new macro.

/// Gives a generated builder the methods that every builder has.
#[doc(hidden)]
#[macro_export]
macro_rules! nsl_builder_v1 {
    ($builder:ident, $script:ident) => {
        impl $builder {
            /// Sets the source of every random stream. It is 0 by default.
            #[inline]
            pub fn seed(mut self, seed: u64) -> Self {
                self.0.settings.seed = seed;
                self
            }

            /// Sets what a script may use.
            #[inline]
            pub fn limits(mut self, limits: $crate::Limits) -> Self {
                self.0.settings.limits = limits;
                self
            }

            /// Sets how many threads run objects. By default, or with 0, there is one for each core.
            #[inline]
            pub fn threads(mut self, threads: usize) -> Self {
                self.0.options.threads = threads;
                self
            }

            /// Sets how many frames can be rewound. The default is 1, which `lerp` needs; with 0 no object is copied.
            #[inline]
            pub fn history(mut self, frames: usize) -> Self {
                self.0.options.history = frames;
                self
            }

            /// Computes the constants and runs frame 0.
            ///
            /// # Errors
            ///
            /// If either faults, or a setting is out of its range.
            #[inline]
            pub fn start(self) -> ::core::result::Result<$crate::World<$script>, $crate::StartError> {
                self.0.start()
            }

            /// Brings back a saved world. It has the seed, params and limits of the snapshot, not those set here.
            ///
            /// # Errors
            ///
            /// If the bytes are not a whole snapshot of this program.
            #[inline]
            pub fn load(self, snapshot: &[u8]) -> ::core::result::Result<$crate::World<$script>, $crate::LoadError> {
                self.0.load(snapshot)
            }
        }
    };
}

/// Ties a generated object type to its class, and gives it the methods that every object has.
#[doc(hidden)]
#[macro_export]
macro_rules! nsl_object_v1 {
    ($object:ident, $class:ident, $script:ident, $state:ty, $id:ident, $before:ident, $lerp:ident) => {
        impl $crate::Class for $class {
            type Script = $script;
            type Object<'a> = $object<'a>;
            type State = $state;

            #[inline]
            fn object(seen: $crate::abi::v1::Seen<'_, $state>) -> $object<'_> {
                $object(seen)
            }
        }

        impl $object<'_> {
            /// The reference to this object, which can be kept from frame to frame.
            #[inline]
            pub fn $id(self) -> $crate::Ref {
                self.0.id()
            }

            /// This object with the fields that it had a frame earlier, or at its birth.
            #[inline]
            #[must_use]
            pub fn $before(self) -> Self {
                Self(self.0.before())
            }

            /// What `read` gives, at the moment between the last two frames that the view was `blended` to.
            #[inline]
            pub fn $lerp<Value: $crate::Lerp>(self, read: impl ::core::ops::Fn(Self) -> Value) -> Value {
                self.0.lerp(|seen| read(Self(seen)))
            }
        }

        impl ::core::convert::From<$object<'_>> for $crate::Ref {
            #[inline]
            fn from(object: $object<'_>) -> Self {
                object.0.id()
            }
        }

        impl ::core::fmt::Debug for $object<'_> {
            #[inline]
            fn fmt(&self, out: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                ::core::fmt::Debug::fmt(&self.0, out)
            }
        }
    };
}

/// Includes the world that `nsl_build::compile` compiled in this crate's build script.
///
/// The name is that of the main file, without `.nsl`. Give each world a module of its own.
///
/// ```text
/// mod arena {
///     nsl_runtime::include_world!("arena");
/// }
/// ```
#[macro_export]
macro_rules! include_world {
    ($name:literal) => {
        ::core::include!(::core::env!(
            ::core::concat!("NSL_WORLD_", $name),
            ::core::concat!("build.rs compiles no world named `", $name, "`: call `nsl_build::compile` there")
        ));
    };
}
