//! The header of NumPy's `.npy` format.

use parlcg::ValueType;

use crate::failure::{Result, refuse};

const MAGIC: &[u8] = b"\x93NUMPY";
/// A multiple of 64, so that a memory map of the values is aligned.
const HEADER_BYTES: usize = 128;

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
