//! The choices of code path that the host writes into the PTX.

macro_rules! constants {
    ($($(#[$doc:meta])* $name:ident,)+) => {
        /// The driver sees these as literals, and so compiles only the path that they choose.
        ///
        /// In the PTX each stands after a comment with its name, as in `/*rule*/ 3`.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        pub struct Constants {
            $($(#[$doc])* pub $name: u32,)+
        }

        impl Constants {
            /// Each constant, with the comment that marks its place.
            pub fn marked(&mut self) -> impl Iterator<Item = (&'static str, &mut u32)> {
                [$((concat!("/*", stringify!($name), "*/"), &mut self.$name)),+].into_iter()
            }

            /// The constants that the host will write.
            #[cfg(target_arch = "nvptx64")]
            #[inline(always)]
            #[allow(unsafe_code)]
            pub(crate) fn in_ptx() -> Self {
                $(
                    let $name;
                    // SAFETY: this sets a register.
                    unsafe {
                        core::arch::asm!(
                            concat!("mov.u32 {}, /*", stringify!($name), "*/;"),
                            out(reg32) $name,
                            options(pure, nomem, nostack),
                        );
                    }
                )+
                Self { $($name),+ }
            }
        }
    };
}

constants! {
    /// The tag of the family's rule.
    rule,
    /// The tag of the `Walk`.
    walk,
    /// The tag of the `Unit`.
    unit,
    /// The sampler's own path, or in a kernel that varies it the place of its signature. In a formula's
    /// kernel, the tag of the function or the dimensions of a direction.
    path,
    /// The [`Staging`](crate::Staging), as a number.
    staging,
    /// 1 if the values are the top bits of their words, which sums then add as integers.
    fractions,
    /// 1 if a kernel that varies a sampler checks the parameters.
    checks,
    /// The [`WordSource`](crate::WordSource) of such a kernel, as a number.
    words,
    /// The width of a key's rows, if [`AnyRows::known_width`](crate::AnyRows::known_width) gives it.
    width,
    /// 1 if each block lists the states of [`Middles`](crate::Middles).
    middles,
    /// 1 if the items' key is in the GPU's memory.
    has_key,
    /// The [`Half`](crate::Half) in which items' values are stored, as a number, or else 0.
    half,
}
