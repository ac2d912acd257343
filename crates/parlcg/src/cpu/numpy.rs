//! NumPy's values on the calling thread. Lanes supply the words, and one loop makes the attempts.

use bytemuck::cast_slice_mut;
use parlcg_core::internal::Word;
use parlcg_core::internal::numpy::{Rejection, ZIGGURATS};
use parlcg_core::with_rejection;
use parlcg_kernel::numpy::Stretch;

use super::lanes::{Aligned, BLOCK, Supply};
use super::settings::Cpu;
use super::simd::Vectors;
use super::supply::wide;
use crate::numpy::NumpyCall;

impl Cpu {
    /// Counts the attempts that start in the first `words` words.
    pub(crate) fn count_numpy(&self, call: &NumpyCall, words: u32) -> Stretch {
        with_rejection!(call.rejection, it => {
            let mut reader = WordReader::new(self.vectors, call);
            let values = self.vectors.run(#[inline(always)] || count(it, &mut reader, words));
            Stretch { start: 0, end: reader.taken() as u32, values: values as u32 }
        })
    }

    /// Fills `out`, and returns the words that it took.
    pub(crate) fn fill_numpy(&self, call: &NumpyCall, out: &mut [u8]) -> u64 {
        with_rejection!(call.rejection, it => {
            let mut reader = WordReader::new(self.vectors, call);
            self.vectors.run(#[inline(always)] || fill(it, &mut reader, cast_slice_mut(out)));
            reader.taken()
        })
    }
}

#[inline(always)]
fn count<R: Rejection>(rejection: R, reader: &mut WordReader<R::Word>, words: u32) -> usize {
    let stands = |word: &R::Word| rejection.propose(&ZIGGURATS, *word).1;
    let (words, mut values) = (u64::from(words), 0);
    while reader.taken() < words {
        let ready = reader.peek((words - reader.taken()) as usize);
        let len = ready.len();
        if !R::READS_ON {
            values += ready.iter().filter(|it| stands(it)).count();
            reader.skip(len);
            continue;
        }
        let run = ready.iter().position(|it| !stands(it)).unwrap_or(len);
        reader.skip(run);
        values += run + usize::from(run < len && reader.settle(rejection).is_some());
    }
    values
}

#[inline(always)]
fn fill<R: Rejection>(rejection: R, reader: &mut WordReader<R::Word>, mut out: &mut [R::Bits]) {
    while !out.is_empty() {
        // A word gives at most one value, so none of these is one too many.
        let ready = reader.peek(out.len());
        let len = ready.len();
        let mut made;
        if R::READS_ON {
            made = write_while_standing(rejection, ready, out);
            reader.skip(made);
            if made < len
                && let Some(value) = reader.settle(rejection)
            {
                out[made] = value;
                made += 1;
            }
        } else {
            made = write_all_standing(rejection, ready, out);
            reader.skip(len);
        }
        out = &mut out[made..];
    }
}

/// Writes proposals up to the first that does not stand, and returns how many did.
#[inline(always)]
fn write_while_standing<R: Rejection>(
    rejection: R,
    words: &[R::Word],
    out: &mut [R::Bits],
) -> usize {
    let len = words.len().min(out.len());
    for (at, (&word, value)) in words.iter().zip(out).enumerate() {
        let stands;
        (*value, stands) = rejection.propose(&ZIGGURATS, word);
        if !stands {
            return at;
        }
    }
    len
}

/// Writes the proposals that stand, and returns how many did.
#[inline(always)]
fn write_all_standing<R: Rejection>(rejection: R, words: &[R::Word], out: &mut [R::Bits]) -> usize {
    // Most ranges reject next to nothing, and this loop runs on vectors.
    let mut all_stand = true;
    for (&word, value) in words.iter().zip(&mut *out) {
        let stands;
        (*value, stands) = rejection.propose(&ZIGGURATS, word);
        all_stand &= stands;
    }
    if all_stand {
        return words.len();
    }
    // Others reject up to half, which no branch would predict.
    words.iter().fold(0, |made, &word| {
        let stands;
        (out[made], stands) = rejection.propose(&ZIGGURATS, word);
        made + usize::from(stands)
    })
}

/// Words to take at any pace.
struct WordReader<W> {
    supply: Supply<'static, W>,
    block: Aligned<[W; BLOCK]>,
    /// The words that have been supplied, and how many of them are still to take.
    supplied: u64,
    unread: usize,
}

impl<W: Word> WordReader<W> {
    fn new(vectors: Vectors, call: &NumpyCall) -> Self {
        let block = Aligned([W::default(); BLOCK]);
        Self { supply: wide(vectors, call.origin()), block, supplied: 0, unread: 0 }
    }

    #[inline(always)]
    fn taken(&self) -> u64 {
        self.supplied - self.unread as u64
    }

    /// From one to `most` of the next words.
    #[inline(always)]
    fn peek(&mut self, most: usize) -> &[W] {
        if self.unread == 0 {
            (self.supply)(&mut self.block.0);
            (self.supplied, self.unread) = (self.supplied + BLOCK as u64, BLOCK);
        }
        &self.block.0[BLOCK - self.unread..][..most.min(self.unread)]
    }

    #[inline(always)]
    fn skip(&mut self, words: usize) {
        self.unread -= words;
    }

    #[inline(always)]
    fn next(&mut self) -> W {
        let word = self.peek(1)[0];
        self.skip(1);
        word
    }

    /// Makes the next attempt, whose proposal does not simply stand.
    #[inline(always)]
    fn settle<R: Rejection<Word = W>>(&mut self, rejection: R) -> Option<R::Bits> {
        rejection.settle(&ZIGGURATS, self.next(), || self.next())
    }
}
