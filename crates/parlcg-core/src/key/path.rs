//! A path as the words of a spawn key, by a code in which no path is ambiguous.

/// Starts every part but a small number.
const ESCAPE: u32 = u32::MAX;

/// What [`Key::child`](crate::Key::child) takes: text, or an integer from 0 to 2^64 - 1. It cannot
/// be implemented elsewhere.
pub trait KeyPath: Sealed {}

pub trait Sealed {
    type Encoder: Encode<Self>;
}

pub trait Encode<P: ?Sized> {
    fn encode(path: &P, word: impl FnMut(u32));
}

/// Gives `word` each word of `path`.
#[inline(always)]
pub fn path_words<P: KeyPath + ?Sized>(path: &P, word: impl FnMut(u32)) {
    P::Encoder::encode(path, word);
}

/// The words after a key's own in the spawn key of one of its items. No path has them.
pub fn item_words(id: u64) -> [u32; 4] {
    [ESCAPE, ESCAPE, id as u32, (id >> 32) as u32]
}

/// The code.
pub struct SpawnKey;

impl SpawnKey {
    /// A small number is one word, so that such a child is NumPy's own `spawn`.
    #[inline(always)]
    fn number(number: u64, mut word: impl FnMut(u32)) {
        if number < ESCAPE.into() {
            return word(number as u32);
        }
        [ESCAPE, 0, number as u32, (number >> 32) as u32].into_iter().for_each(word);
    }

    #[inline(always)]
    fn name(name: &[u8], mut word: impl FnMut(u32)) {
        // Neither 0 nor ESCAPE may follow, which other parts have there.
        assert!(name.len() < ESCAPE as usize - 1, "a key's name must be shorter than 4 GiB");
        word(ESCAPE);
        word(name.len() as u32 + 1);
        for bytes in name.chunks(4) {
            word(bytes.iter().rfold(0, |word, &byte| word << 8 | u32::from(byte)));
        }
    }
}

/// The number that `part` spells in plain decimal, with no sign and no leading zero.
#[inline(always)]
fn decimal(part: &[u8]) -> Option<u64> {
    if let [] | [b'0', _, ..] = part {
        return None;
    }
    part.iter().try_fold(0u64, |number, &byte| {
        let digit = byte.is_ascii_digit().then(|| byte - b'0')?;
        number.checked_mul(10)?.checked_add(digit.into())
    })
}

impl<P: AsRef<str> + ?Sized> KeyPath for &P {}
impl<P: AsRef<str> + ?Sized> Sealed for &P {
    type Encoder = SpawnKey;
}

impl<P: AsRef<str> + ?Sized> Encode<&P> for SpawnKey {
    #[inline(always)]
    fn encode(path: &&P, mut word: impl FnMut(u32)) {
        for part in path.as_ref().as_bytes().split(|&byte| byte == b'/') {
            match decimal(part) {
                Some(number) => Self::number(number, &mut word),
                None => Self::name(part, &mut word),
            }
        }
    }
}

macro_rules! impl_for_integers {
    ($($integer:ty),+) => {$(
        impl KeyPath for $integer {}
        impl Sealed for $integer {
            type Encoder = SpawnKey;
        }

        impl Encode<$integer> for SpawnKey {
            #[inline(always)]
            fn encode(&number: &$integer, word: impl FnMut(u32)) {
                let Some(number) = u64::try_from(number).ok() else {
                    panic!("a key's child cannot have a negative number")
                };
                Self::number(number, word);
            }
        }
    )+};
}
// The signed types are here because a bare literal is an `i32`.
impl_for_integers!(u8, u16, u32, u64, usize, i32, i64);
