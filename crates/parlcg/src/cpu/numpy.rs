//! NumPy's values on the calling thread. Lanes supply the words, and one loop makes the attempts.

use bytemuck::cast_slice_mut;
use parlcg_core::internal::numpy::{Rejection, ZIGGURATS};
use parlcg_core::with_rejection;
use parlcg_kernel::numpy::Stretch;

use super::settings::Cpu;
use super::word_reader::WordReader;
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
