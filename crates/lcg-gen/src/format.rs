//! How values are laid out in a file.

use std::io::Read;
use std::path::Path;

use clap::ValueEnum;
use parlcg::ValueType;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, PartialEq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Text,
    Bin,
    Npy,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Endian {
    Little,
    Big,
}

impl Format {
    /// The format that a file's name implies. `-` is standard input or output.
    pub fn of(path: &Path) -> Self {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        match extension.to_str() {
            _ if is_standard(path) => Self::Text,
            Some("npy") => Self::Npy,
            Some("txt" | "csv") => Self::Text,
            _ => Self::Bin,
        }
    }
}

pub fn is_standard(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Text as UTF-8, without its byte-order mark. Each read gives whole characters.
pub fn decoded(text: impl Read) -> impl Read {
    let mut decoder = encoding_rs_io::DecodeReaderBytesBuilder::new();
    decoder.encoding(Some(encoding_rs::UTF_8)).bom_override(true).strip_bom(true).build(text)
}

/// The little-endian `values`, one a line, with floats in the shortest form that reads back exactly.
pub fn lines(value_type: ValueType, values: &[u8]) -> Vec<u8> {
    let mut text = Vec::with_capacity(3 * values.len());
    macro_rules! write_with {
        ($buffer:ty, $value:ty) => {{
            let mut buffer = <$buffer>::new();
            for &bytes in values.as_chunks().0 {
                text.extend_from_slice(buffer.format(<$value>::from_le_bytes(bytes)).as_bytes());
                text.push(b'\n');
            }
        }};
    }
    match value_type {
        ValueType::U32 => write_with!(itoa::Buffer, u32),
        ValueType::U64 => write_with!(itoa::Buffer, u64),
        ValueType::U128 => write_with!(itoa::Buffer, u128),
        ValueType::I32 => write_with!(itoa::Buffer, i32),
        ValueType::I64 => write_with!(itoa::Buffer, i64),
        ValueType::F32 => write_with!(zmij::Buffer, f32),
        ValueType::F64 => write_with!(zmij::Buffer, f64),
        other => unreachable!("{other} has no text form"),
    }
    text
}

/// One value, as [`lines`] writes it.
pub fn show(value_type: ValueType, value: &[u8]) -> String {
    String::from_utf8_lossy(&lines(value_type, value)).trim_end().to_owned()
}

pub fn show_value<T: parlcg::Value>(value: T) -> String {
    show(T::TYPE, bytemuck::bytes_of(&value))
}
