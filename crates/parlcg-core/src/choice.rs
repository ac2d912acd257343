//! Enums that an inner loop needs to see as constants.

/// An enum without data that selects between code paths.
///
/// The CPU back end compiles one loop for each variant. The GPU back end writes the variant's tag
/// into the PTX before loading it, so that the driver's compiler drops the other paths.
pub trait Choice: Copy + Eq + core::fmt::Debug + Send + Sync + 'static {
    /// The variant's position in the enum.
    fn tag(self) -> u32;

    /// The inverse of [`Choice::tag`].
    fn from_tag(tag: u32) -> Self;

    /// Calls `body(self)` from one place per variant, so that each inlined copy sees a constant.
    fn specialize<R>(self, body: impl FnOnce(Self) -> R) -> R;
}

/// Declares an enum and implements [`Choice`] for it.
macro_rules! choice {
    (
        $(#[$doc:meta])*
        pub enum $name:ident {
            $(#[$first_doc:meta])* $first:ident,
            $($(#[$variant_doc:meta])* $variant:ident,)+
        }
    ) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(u32)]
        pub enum $name {
            $(#[$first_doc])* $first,
            $($(#[$variant_doc])* $variant,)+
        }

        impl $crate::choice::Choice for $name {
            #[inline(always)]
            fn tag(self) -> u32 {
                self as u32
            }

            #[inline(always)]
            fn from_tag(tag: u32) -> Self {
                $(if tag == Self::$variant as u32 {
                    return Self::$variant;
                })+
                Self::$first
            }

            #[inline(always)]
            fn specialize<R>(self, body: impl FnOnce(Self) -> R) -> R {
                match self {
                    Self::$first => body(Self::$first),
                    $(Self::$variant => body(Self::$variant),)+
                }
            }
        }
    };
}
pub(crate) use choice;
