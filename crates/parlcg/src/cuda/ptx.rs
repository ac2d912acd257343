//! Cutting one kernel, with one code path, out of the embedded PTX.
//!
//! The driver takes seconds to compile all of it, and about 50 ms for such a piece.

use super::kernel::Grid;

const PTX: &str = include_str!("kernels.ptx");
const ENTRY: &str = ".visible .entry ";

/// A kernel and the code path that it takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variant {
    Generating { choices: [u32; 5], job: &'static str, family: &'static str, shape: &'static str },
    Reducing { job: &'static str, value: &'static str },
}

impl Variant {
    pub fn name(&self) -> String {
        match self {
            Self::Generating { job, family, shape, .. } => format!("{job}_{family}_{shape}"),
            Self::Reducing { job, value } => format!("{job}_{value}"),
        }
    }

    /// A module with this kernel alone, in which each choice of code path is a constant.
    pub fn ptx(&self) -> String {
        let (mut pieces, start) = (PTX.split(ENTRY), self.name() + "(");
        let shared = pieces.next().unwrap_or_default();
        let entry = pieces.find(|entry| entry.starts_with(&start)).expect("every kernel is built");
        // This lets the compiler use all the registers that the largest block can have, and no more.
        let bounds = format!("\n.maxntid {}\n.minnctapersm 1\n{{", Grid::LARGEST_BLOCK);
        let mut ptx = [shared, ENTRY, &entry.replacen("\n{", &bounds, 1)].concat();
        if let Self::Generating { choices, .. } = self {
            for (slot, tag) in choices.iter().enumerate() {
                ptx = ptx.replace(&format!("/*choice {slot}*/"), &format!("{tag}; //"));
            }
        }
        ptx
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_variant_has_one_entry_and_no_open_choice() {
        let choices = [3, 1, 4, 0, 2];
        let variant =
            Variant::Generating { job: "fill", family: "binary128", shape: "scaled32", choices };
        let ptx = variant.ptx();
        assert_eq!(ptx.matches(ENTRY).count(), 1);
        assert_eq!(ptx.matches("; //").count(), choices.len());
        assert!(!ptx.contains("/*choice"));
    }
}
