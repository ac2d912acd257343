//! NumPy's `SeedSequence`, for seeds of up to 128 bits.

/// A multiplicative hash whose constant moves on with every use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C)]
struct Hasher<const FACTOR: u32>(u32);

impl<const FACTOR: u32> Hasher<FACTOR> {
    #[inline(always)]
    fn hash(&mut self, word: u32) -> u32 {
        let masked = word ^ self.0;
        self.0 = self.0.wrapping_mul(FACTOR);
        fold(masked.wrapping_mul(self.0))
    }
}

#[inline(always)]
fn fold(word: u32) -> u32 {
    word ^ word >> 16
}

/// A seed and a spawn key of any length, mixed into four words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct SeedSequence {
    pool: [u32; 4],
    mixer: Hasher<0x931E_8875>,
}

impl SeedSequence {
    #[inline]
    pub fn new(seed: u128) -> Self {
        let mut mixer = Hasher(0x43B0_D7E5);
        let pool = [0, 32, 64, 96].map(|shift| mixer.hash((seed >> shift) as u32));
        let mut sequence = Self { pool, mixer };
        for source in 0..4 {
            for target in (0..4).filter(|&target| target != source) {
                sequence.mix(target, sequence.pool[source]);
            }
        }
        sequence
    }

    /// Appends `word` to the spawn key.
    #[inline(always)]
    pub fn absorb(&mut self, word: u32) {
        (0..4).for_each(|target| self.mix(target, word));
    }

    #[inline(always)]
    fn mix(&mut self, target: usize, word: u32) {
        let own = self.pool[target].wrapping_mul(0xCA01_F9DD);
        self.pool[target] = fold(own.wrapping_sub(self.mixer.hash(word).wrapping_mul(0x4973_F715)));
    }

    /// The initial state and stream that NumPy's PCG generators derive from it.
    #[inline(always)]
    pub fn state_and_stream(&self) -> (u128, u128) {
        let mut output = Hasher::<0x58F3_8DED>(0x8B51_F9DD);
        let mut next = || {
            // Two 64-bit words, the high one first, each with its low half first.
            let [a, b, c, d] = self.pool.map(|word| u128::from(output.hash(word)));
            b << 96 | a << 64 | d << 32 | c
        };
        (next(), next())
    }

    /// The pool, and then the constant of the next hash.
    pub fn to_words(self) -> [u32; 5] {
        let [a, b, c, d] = self.pool;
        [a, b, c, d, self.mixer.0]
    }

    pub fn from_words([a, b, c, d, constant]: [u32; 5]) -> Self {
        Self { pool: [a, b, c, d], mixer: Hasher(constant) }
    }
}
