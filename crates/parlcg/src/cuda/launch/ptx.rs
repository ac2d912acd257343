//! Making a module of one kernel, with one sampler and one code path, from the embedded PTX.
//!
//! The driver takes about 50 ms to compile such a piece.

use parlcg_core::internal::Profile;
use parlcg_kernel::Constants;

use crate::cuda::driver::Grid;

/// A header that all share, and then the kernels and samplers, each after [`FUNCTION`].
const PTX: &str = include_str!("kernels.ptx");
const FUNCTION: &str = ".visible ";

/// A kernel and the code path that it takes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Variant {
    Generating {
        constants: Constants,
        sampler: &'static Profile,
        job: &'static str,
        family: &'static str,
    },
    Numpy {
        constants: Constants,
        job: &'static str,
        subject: &'static str,
    },
    Varying {
        constants: Constants,
        sampler: &'static Profile,
    },
    Formula {
        constants: Constants,
        job: &'static str,
        value: &'static str,
    },
    /// One that has no sampler and no constants.
    Standalone {
        job: &'static str,
        value: &'static str,
    },
}

impl Variant {
    pub fn name(&self) -> String {
        match self {
            Self::Generating { job, family, sampler, .. } => {
                format!("{job}_{family}_u{}_u{}", sampler.word_bits, 8 * sampler.value_type.size())
            }
            Self::Numpy { job, subject, .. } => format!("{job}_numpy_{subject}"),
            Self::Varying { sampler, .. } => format!("vary_{}", sampler.name),
            Self::Formula { job, value, .. } | Self::Standalone { job, value } => {
                format!("{job}_{value}")
            }
        }
    }

    pub fn ptx(&self) -> String {
        let header = PTX.split(FUNCTION).next().unwrap_or_default();
        // This lets the compiler use all the registers that the largest block can have, and no more.
        let bounds = format!("\n.maxntid {}\n.minnctapersm 1\n{{", Grid::LARGEST_BLOCK);
        let mut entry = function(".entry", &self.name()).replacen("\n{", &bounds, 1);
        if let Self::Generating { sampler, .. } = *self {
            // A block of its own keeps each copy's registers and labels apart.
            let body = function(".func", sampler.name).replace("ret;", "bra $sampled;");
            entry = entry.replace("/*sampler*/", &format!("{{ // {body}$sampled:\n}}"));
        }
        if let Self::Generating { mut constants, .. }
        | Self::Varying { mut constants, .. }
        | Self::Formula { mut constants, .. }
        | Self::Numpy { mut constants, .. } = *self
        {
            for (mark, value) in constants.marked() {
                entry = entry.replace(mark, &format!("{mark} {value}"));
            }
        }
        [header, FUNCTION, &entry].concat()
    }
}

/// The text of a kernel or sampler, from its `directive` on.
fn function(directive: &str, name: &str) -> &'static str {
    let start = format!("{directive} {name}(");
    let found = PTX.split(FUNCTION).find(|it| it.starts_with(&start));
    found.unwrap_or_else(|| panic!("the PTX lacks {name}: run `cargo xtask ptx`"))
}
