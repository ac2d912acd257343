//! The sampler and the constants that the host has written into a module.

use std::sync::OnceLock;

use bytemuck::cast_slice;
use parlcg_core::internal::rejection::sample_or_defer;
use parlcg_core::internal::{
    AnySampler, Choice, Plain, Profile, Real, Repr, Sampler, Word, normal,
};
use parlcg_core::with_sampler;
use parlcg_kernel::{Constants, NormalTable, Sampling, Staging};

use super::launch::Launch;
use super::memory::Region;
use super::{Status, demand};

/// A sampler in a module's gaps.
pub struct Pasted {
    pub sampler: AnySampler,
    pub constants: Constants,
    /// It is held, so that the host must not free it too soon.
    table: Option<Region>,
    /// A copy of that, made once the kernels that may write it have run.
    entries: OnceLock<Vec<u64>>,
}

impl Pasted {
    /// Takes a launch's first argument, for a kernel whose name ends in these widths.
    pub fn take([word, bits]: [&str; 2], launch: &mut Launch) -> Status<Self> {
        let Sampling { sampler, normal, table } = launch.arguments.take()?;
        let (profile, pasted) = (sampler.profile(), launch.module.sampler.as_deref());
        demand!(pasted == Some(profile.name), "a module for {pasted:?} ran {}", profile.name);
        let widths =
            [profile.word_bits as usize, 8 * profile.value_type.size()].map(|it| format!("u{it}"));
        demand!(widths == [word, bits], "a kernel from {word} to {bits} ran {}", profile.name);
        check_normal_table(launch, profile, normal)?;
        let table = (table != 0).then(|| launch.gpu.region(table, 0)).transpose()?;
        Ok(Self { sampler, constants: launch.module.constants, table, entries: OnceLock::new() })
    }

    fn context(&self) -> Plain<'_> {
        let entries =
            self.entries.get_or_init(|| self.table.iter().flat_map(Region::words).collect());
        Plain(Choice::from_tag(self.constants.unit), entries)
    }

    fn bits(&self, word: u128) -> u128 {
        let context = self.context();
        with_sampler!(self.sampler, it => {
            let value = it.with_path(self.constants.path).sample(Word::from_low(word), &context);
            Word::from_low(value.to_word())
        })
    }

    pub fn sample<W: Word, B: Word>(&self) -> impl Fn(W) -> B {
        |word| B::from_low(self.bits(word.into()))
    }

    pub fn sample_by_deferring<B: Word>(&self, word: u64) -> B {
        with_sampler!(self.sampler, it => {
            let (sampler, context) = (it.with_path(self.constants.path), self.context());
            let mut tried = sample_or_defer(&sampler, word, true, &context);
            loop {
                match tried {
                    Ok(value) => return B::from_low(value.to_word()),
                    Err(word) => tried = sample_or_defer(&sampler, word, false, &context),
                }
            }
        })
    }
}

/// Checks the normal's table on the device, so that the host's can take its place.
pub fn check_normal_table(launch: &Launch, sampler: &Profile, table: NormalTable) -> Status {
    match sampler.word_bits {
        _ if !sampler.reads_normals => Ok(()),
        32 => check_pieces::<f32>(launch, table),
        _ => check_pieces::<f64>(launch, table),
    }
}

fn check_pieces<T: Real>(launch: &Launch, table: NormalTable) -> Status {
    let (pieces, piece_bytes) = (cast_slice::<T, u8>(normal::pieces()), normal::piece_bytes::<T>());
    demand!(table.piece_bytes == piece_bytes, "a piece is not {} bytes", table.piece_bytes);
    demand!(table.shared_bytes() <= launch.shared_bytes, "the staged table exceeds shared memory");
    let staging = match (table.staged_pieces * piece_bytes) as usize {
        0 => Staging::Nothing,
        staged if staged == pieces.len() => Staging::Everything,
        _ => Staging::Likeliest,
    };
    demand!(
        launch.module.constants.staging == staging as u32,
        "the PTX does not stage {staging:?}"
    );
    let is_there = |bytes: &mut [u8]| bytes.starts_with(pieces);
    demand!(launch.gpu.region(table.address, 0)?.with(is_there), "the table is not on the GPU");
    Ok(())
}
