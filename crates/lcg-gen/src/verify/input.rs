//! Opening a file to verify.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use parlcg::ValueType;

use super::fault::Fault;
use super::reader::{Binary, Reader};
use super::text::Text;
use crate::failure::{Attempt, Result, refuse};
use crate::format::{self, Endian, Format};
use crate::npy::{Flaw, Header};

/// A file, open at its first value.
pub struct Input {
    pub name: String,
    bytes: Box<dyn Read>,
    layout: Layout,
}

enum Layout {
    Text,
    Bin(Endian),
    Npy(Result<Header, Flaw>),
}

impl Input {
    pub fn open(path: &Path, format: Format, endian: Option<Endian>) -> Result<Self> {
        let (name, mut bytes): (_, Box<dyn Read>) = match path.display().to_string() {
            _ if format::is_standard(path) => ("standard input".into(), Box::new(io::stdin())),
            name => (name.clone(), Box::new(File::open(path).to("read", name)?)),
        };
        let layout = match (format, endian) {
            (Format::Bin, _) => Layout::Bin(endian.unwrap_or(Endian::Little)),
            (_, Some(_)) => {
                refuse!("{name} is not read as bin: drop --endian, or add --format bin")
            }
            (Format::Text, None) => Layout::Text,
            (Format::Npy, None) => Layout::Npy(Header::read(&mut bytes).to("read", &name)?),
        };
        Ok(Self { name, bytes, layout })
    }

    pub fn header(&self) -> Option<Header> {
        if let Layout::Npy(header) = self.layout { header.ok() } else { None }
    }

    /// Its reader, unless its header rules out such values. Text `may_round` floats.
    pub fn reader(self, value_type: ValueType, may_round: bool) -> Result<Box<dyn Reader>, Fault> {
        let (position, endian) = match self.layout {
            Layout::Text => return Ok(Box::new(Text::new(self.bytes, value_type, may_round))),
            Layout::Bin(endian) => (0, endian),
            Layout::Npy(Ok(header)) if header.value_type == value_type => {
                (header.length, header.endian)
            }
            Layout::Npy(Ok(Header { value_type: found, .. })) => {
                return Err(Fault::Header(format!(
                    "holds {found}, not {value_type}: check --type"
                )));
            }
            Layout::Npy(Err(Flaw::Truncated)) => {
                return Err(Fault::Truncated("within its header".into()));
            }
            Layout::Npy(Err(Flaw::Invalid(cause))) => return Err(Fault::Header(cause.into())),
        };
        Ok(Box::new(Binary::new(self.bytes, position, value_type, endian)))
    }
}
