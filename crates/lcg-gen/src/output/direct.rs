//! Outputs that are not ours to replace: pipes, devices, and descriptors that are already open.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use crate::failure::{Attempt, Result, refuse};
use crate::record;

/// Opens `path`, unless it is a regular file or will be one.
pub fn open(path: &Path) -> Result<Option<File>> {
    let name = path.display();
    if path.file_name().is_none() || path.to_string_lossy().ends_with(std::path::is_separator) {
        refuse!("-o {name} names no file: add a file's name");
    }
    let opened = match (fs::metadata(path), descriptor(path)) {
        (Err(error), None) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        (Err(error), _) => Err(error),
        (Ok(found), None) if found.is_file() => return Ok(None),
        #[cfg(unix)]
        (Ok(found), Some(number)) if is_open_as(number, &found) => duplicate(number),
        (Ok(_), _) => File::options().append(true).open(path),
    };
    opened.map(Some).to("write", name)
}

/// The number of the descriptor that `path` leads to, as `/dev/stdout` leads to 1.
pub fn descriptor(path: &Path) -> Option<i32> {
    let number = |link: PathBuf| {
        let folder = link.with_file_name(".").canonicalize().ok()?;
        let lists_descriptors =
            folder == Path::new("/dev/fd") || folder.starts_with("/proc") && folder.ends_with("fd");
        link.file_name()?.to_str()?.parse().ok().filter(|_| lists_descriptors)
    };
    record::links_from(path).find_map(number)
}

/// Whether this process has `file` under that number. A name in `/proc` may be another's.
#[cfg(unix)]
fn is_open_as(number: i32, file: &fs::Metadata) -> bool {
    use std::os::unix::fs::MetadataExt;
    let own = fs::metadata(format!("/dev/fd/{number}"));
    own.is_ok_and(|own| (own.dev(), own.ino()) == (file.dev(), file.ino()))
}

/// A duplicate shares its position with the shell, which a file that is opened anew would not.
#[cfg(unix)]
fn duplicate(number: i32) -> io::Result<File> {
    filedescriptor::FileDescriptor::dup(&number)
        .and_then(|it| it.as_file())
        .map_err(io::Error::other)
}
