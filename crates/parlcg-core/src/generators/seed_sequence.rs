//! NumPy's `SeedSequence`, for seeds of up to 128 bits and no spawn key.

/// A multiplicative hash whose key moves on with every use.
struct Hasher {
    key: u32,
    factor: u32,
}

impl Hasher {
    fn hash(&mut self, word: u32) -> u32 {
        let keyed = word ^ self.key;
        self.key = self.key.wrapping_mul(self.factor);
        fold(keyed.wrapping_mul(self.key))
    }
}

fn fold(word: u32) -> u32 {
    word ^ word >> 16
}

/// The initial state and stream that NumPy's PCG generators derive from `seed`.
pub fn state_and_stream(seed: u128) -> (u128, u128) {
    let mut mixer = Hasher { key: 0x43B0_D7E5, factor: 0x931E_8875 };
    let mut pool = [0, 32, 64, 96].map(|shift| mixer.hash((seed >> shift) as u32));
    for source in 0..4 {
        for target in (0..4).filter(|&target| target != source) {
            let own = pool[target].wrapping_mul(0xCA01_F9DD);
            pool[target] =
                fold(own.wrapping_sub(mixer.hash(pool[source]).wrapping_mul(0x4973_F715)));
        }
    }
    let mut output = Hasher { key: 0x8B51_F9DD, factor: 0x58F3_8DED };
    let mut next = || {
        // Two 64-bit words, the high one first, each with its low half first.
        let [a, b, c, d] = pool.map(|word| u128::from(output.hash(word)));
        b << 96 | a << 64 | d << 32 | c
    };
    (next(), next())
}
