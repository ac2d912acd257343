//! Reading the caller's arrays, whatever their type and strides, as 64-bit numbers in a row.

/// The most axes that an array has on a GPU, once those that continue each other are joined.
pub const MOST_AXES: usize = 32;

/// The type of an array's elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
#[allow(missing_docs, reason = "each is named as in Rust")]
pub enum Element {
    Bool,
    U8,
    U16,
    U32,
    U64,
    I8,
    I16,
    I32,
    I64,
    F16,
    Bf16,
    F32,
    F64,
}

impl Element {
    /// The bytes of one.
    #[inline(always)]
    pub fn size(self) -> usize {
        match self {
            Self::Bool | Self::U8 | Self::I8 => 1,
            Self::U16 | Self::I16 | Self::F16 | Self::Bf16 => 2,
            Self::U32 | Self::I32 | Self::F32 => 4,
            Self::U64 | Self::I64 | Self::F64 => 8,
        }
    }

    /// The type of 64 bits that holds each of its values.
    #[inline(always)]
    pub fn widened(self) -> Self {
        match self {
            Self::Bool | Self::U8 | Self::U16 | Self::U32 | Self::U64 => Self::U64,
            Self::I8 | Self::I16 | Self::I32 | Self::I64 => Self::I64,
            Self::F16 | Self::Bf16 | Self::F32 | Self::F64 => Self::F64,
        }
    }

    /// Whether [`Element::widen`] leaves it as it is.
    #[inline(always)]
    pub fn is_widened(self, as_real: bool) -> bool {
        self == if as_real { Self::F64 } else { self.widened() }
    }

    /// The element with these `bits`, as the bits of an `f64` if `as_real`, or else of its
    /// [widened](Element::widened) type.
    #[inline(always)]
    pub fn widen(self, bits: u64, as_real: bool) -> u64 {
        let unused = u64::BITS - 8 * self.size() as u32;
        let signed = (bits << unused) as i64 >> unused;
        match (self, self.widened()) {
            (Self::F16, _) => half(bits),
            (Self::Bf16, _) => f64::from(f32::from_bits((bits as u32) << 16)).to_bits(),
            (Self::F32, _) => f64::from(f32::from_bits(bits as u32)).to_bits(),
            (Self::Bool, _) if bits != 0 => {
                if as_real {
                    1f64.to_bits()
                } else {
                    1
                }
            }
            (_, Self::I64) => {
                if as_real {
                    (signed as f64).to_bits()
                } else {
                    signed as u64
                }
            }
            (_, Self::U64) if as_real => (bits as f64).to_bits(),
            _ => bits,
        }
    }
}

/// The `f64` that equals an IEEE half.
#[inline(always)]
fn half(bits: u64) -> u64 {
    let (sign, magnitude) = (bits >> 15 << 63, (bits & 0x7FFF) << 42);
    // The product moves the exponent from one bias to the other, for subnormal numbers too.
    let finite = (f64::from_bits(magnitude) * f64::from_bits((2 * 1023 - 15) << 52)).to_bits();
    sign | if bits & 0x7C00 == 0x7C00 { magnitude | f64::INFINITY.to_bits() } else { finite }
}

/// One axis of an array.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Axis {
    /// Its elements.
    pub len: u64,
    /// The bytes from each to the next. It is 0 where the array is broadcast.
    pub stride: i64,
}

impl Axis {
    /// How far the element at `position` is from the first. `axis` gives the innermost of `count`
    /// axes for 0.
    #[inline(always)]
    pub fn offset(count: usize, axis: impl Fn(usize) -> Self, mut position: u64) -> i64 {
        let (mut offset, mut at) = (0, 0);
        while at + 1 < count {
            let Self { len, stride } = axis(at);
            offset += (position % len) as i64 * stride;
            (position, at) = (position / len, at + 1);
        }
        offset + position as i64 * axis(at).stride
    }
}

/// Copies `count` elements, from the position `first` on, as 64-bit numbers.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Pack {
    /// The first position.
    pub first: u64,
    /// The elements.
    pub count: u64,
    /// Their type.
    pub element: Element,
    /// How many of the axes are in use.
    pub axes: u32,
    /// As for [`Element::widen`].
    pub as_real: bool,
}

impl Pack {
    /// The number at `position`, which counts from [`Pack::first`]. `load` takes an offset.
    #[inline(always)]
    pub fn number(
        &self,
        axis: impl Fn(usize) -> Axis,
        load: impl Fn(i64) -> u64,
        position: u64,
    ) -> u64 {
        let offset = Axis::offset(self.axes as usize, axis, self.first + position);
        self.element.widen(load(offset), self.as_real)
    }

    /// The work of one thread. `load` takes an offset, and `store` a position and a number. Returns
    /// the first of its positions whose number has the top bit set.
    #[inline(always)]
    pub fn run(
        &self,
        axis: impl Fn(usize) -> Axis,
        (thread, threads): (u32, u32),
        load: impl Fn(i64) -> u64,
        mut store: impl FnMut(u64, u64),
    ) -> Option<u64> {
        let (mut position, mut negative) = (u64::from(thread), u64::MAX);
        while position < self.count {
            let number = self.number(&axis, &load, position);
            store(position, number);
            negative = negative.min(if (number as i64) < 0 { position } else { u64::MAX });
            position += u64::from(threads);
        }
        (negative != u64::MAX).then_some(negative)
    }
}
