//! Weighted choice and permutations.

use super::reductions::mix;

/// The position that `word` chooses among `weights`.
pub fn categorical(word: u64, weights: &[f64]) -> u64 {
    let greatest = weights.iter().copied().reduce(f64::max).unwrap();
    let cumulative = |end: usize| weights[..end].iter().fold(0.0, |sum, it| sum + it / greatest);
    let threshold = |k| (cumulative(k + 1) / cumulative(weights.len()) * 2f64.powi(63)).floor();
    (0..weights.len()).find(|&k| word / 2 < threshold(k) as u64).unwrap() as u64
}

/// Element `index` of the permutation of `n` whose key is the words `first` and `second`.
pub fn permutation(n: u64, [first, second]: [u64; 2], index: u64) -> u64 {
    const WORD: u128 = 1 << 32;
    let n = u128::from(n);
    let width = (1..).map(|bits| 2u128.pow(bits)).find(|width| width * width >= n).unwrap();
    let height = n.div_ceil(width);
    let step = mix((u128::from(second) + 0x9E37_79B9_7F4A_7C15) % WORD.pow(2)) | 1;
    let hash = |half: u128, round: u32| {
        let key = (mix(first.into()) + u128::from(round) * step) % WORD.pow(2);
        let fold = |x: u128| x ^ (x / 65_536);
        let x = (half + key) % WORD * 0x85EB_CA6B % WORD;
        let x = (fold(x) + key / WORD) * 0xC2B2_AE35 % WORD;
        fold(x) * 0x9E37_79B9 % WORD
    };
    let (mut high, mut low) = (u128::from(index) / width, u128::from(index) % width);
    loop {
        for pair in 1..=2 + 24u32.div_ceil(height.max(2).ilog2()) {
            low = (low + hash(high, 2 * pair - 1) * width / WORD) % width;
            high = (high + hash(low, 2 * pair) * height / WORD) % height;
        }
        if high * width + low < n {
            return (high * width + low) as u64;
        }
    }
}
