//! The header of NumPy's `.npy` format.

use std::io::Read;

use parlcg::ValueType;

use crate::failure::{Attempt, Failure, Result, refuse};
use crate::format::Endian;

const MAGIC: &[u8] = b"\x93NUMPY";
/// A multiple of 64, so that a memory map of the values is aligned.
const HEADER_BYTES: usize = 128;
const MOST_HEADER_BYTES: usize = 64 << 10;

const DTYPES: [(ValueType, &str); 6] = [
    (ValueType::U32, "u4"),
    (ValueType::U64, "u8"),
    (ValueType::I32, "i4"),
    (ValueType::I64, "i8"),
    (ValueType::F32, "f4"),
    (ValueType::F64, "f8"),
];

/// What `numpy.save` writes before `count` values.
pub fn header(value_type: ValueType, count: u64) -> Result<Vec<u8>> {
    let Some((_, dtype)) = DTYPES.iter().find(|it| it.0 == value_type) else {
        refuse!("npy has no {value_type}: choose another --type, or --format bin or text")
    };
    let fields = format!("{{'descr': '<{dtype}', 'fortran_order': False, 'shape': ({count},), }}");
    let length = HEADER_BYTES - MAGIC.len() - 4;
    let padded = format!("{fields:0$}\n", length - 1);
    Ok([MAGIC, &[1, 0], &(length as u16).to_le_bytes(), padded.as_bytes()].concat())
}

/// What a file's header says.
#[derive(Clone, Copy)]
pub struct Header {
    pub value_type: ValueType,
    pub endian: Endian,
    /// An array of several dimensions counts as its rows in order.
    pub count: u64,
    /// The header's own bytes.
    pub length: u64,
}

impl Header {
    /// Leaves `input` at the first value.
    pub fn read(input: &mut dyn Read, name: &str) -> Result<Self> {
        let mut take = |count: usize| {
            let mut bytes = Vec::new();
            input.take(count as u64).read_to_end(&mut bytes).to("read", name)?;
            let truncated = || Failure::Mismatch(format!("{name} is truncated within its header"));
            (bytes.len() == count).then_some(bytes).ok_or_else(truncated)
        };
        let start = take(MAGIC.len() + 2)?;
        let width = match start.strip_prefix(MAGIC) {
            Some([1, _]) => 2,
            Some([2 | 3, _]) => 4,
            _ => {
                return Err(Failure::Mismatch(format!("{name} is not an npy file: check --format")));
            }
        };
        let length = take(width)?.iter().rev().fold(0, |high, &low| high << 8 | usize::from(low));
        if length > MOST_HEADER_BYTES {
            refuse!("the header of {name} exceeds the limit of {MOST_HEADER_BYTES} bytes");
        }
        let fields: String = String::from_utf8_lossy(&take(length)?).split_whitespace().collect();
        Self::parse(&fields.replace('"', "'"), (start.len() + width + length) as u64).ok_or_else(
            || {
                let kinds = "32-bit or 64-bit numbers in C order";
                Failure::Mismatch(format!("the header of {name} is damaged, or is not of {kinds}"))
            },
        )
    }

    /// `fields` is a Python dictionary, without spaces.
    fn parse(fields: &str, length: u64) -> Option<Self> {
        let field = |start: &str, end: char| Some(fields.split_once(start)?.1.split_once(end)?.0);
        let (order, dtype) = field("'descr':'", '\'')?.split_at_checked(1)?;
        let endian = match order {
            "<" => Endian::Little,
            ">" => Endian::Big,
            _ => return None,
        };
        let value_type = DTYPES.iter().find(|it| it.1 == dtype)?.0;
        let shape = field("'shape':(", ')')?.split_terminator(',');
        let count =
            shape.clone().try_fold(1u64, |count, side| count.checked_mul(side.parse().ok()?))?;
        let is_in_order = fields.contains("'fortran_order':False")
            || fields.contains("'fortran_order':True") && shape.count() < 2;
        is_in_order.then_some(Self { value_type, endian, count, length })
    }
}
