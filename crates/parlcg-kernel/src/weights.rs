//! Making a table of weights, apart from its running sums.

use parlcg_core::internal::table_entry;

/// What a launch makes in a table. Each stage needs the one before.
#[derive(Clone, Copy, Debug)]
#[repr(C, u32)]
pub enum TableStage {
    /// Each weight's share of this greatest one.
    Shares(f64),
    /// From the running sums of those, of which this is the last, the thresholds; or once those are
    /// all made, the rest.
    Entries(f64),
}

/// Some of a table's positions.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct TablePart {
    /// The position of the first entry.
    pub start: u32,
    /// The position after the last.
    pub end: u32,
    /// The table's weights.
    pub count: u32,
    /// All its entries.
    pub len: u32,
    /// What is made.
    pub stage: TableStage,
}

impl TablePart {
    /// The work of one thread. `load` and `store` take a position in the table.
    #[inline(always)]
    pub fn run(
        &self,
        (thread, threads): (u32, u32),
        load: impl Fn(u32) -> u64,
        mut store: impl FnMut(u32, u64),
    ) {
        let mut position = self.start + thread;
        while position < self.end {
            let entry = match self.stage {
                TableStage::Shares(greatest) => {
                    (f64::from_bits(load(position)) / greatest).to_bits()
                }
                TableStage::Entries(total) => {
                    table_entry(position, (self.count, self.len), total, &load)
                }
            };
            store(position, entry);
            position += threads;
        }
    }
}
