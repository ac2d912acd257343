//! Writing a regular file, so that its name always holds the old file or the whole new one.

use std::fs::{self, File};
use std::io;
use std::ops::ControlFlow;
use std::path::Path;

use parlcg::Checksum;

use super::Writer;
use super::claim::{self, Claim};
use super::overlay::Overlay;
use crate::console::{self, counted};
use crate::failure::{Attempt, Failure, Result, refuse};
use crate::job::Job;
use crate::record::{Contents, Record};

/// Whether `path` is a regular file, or will be one.
pub fn is_regular(path: &Path) -> Result<bool> {
    // These lead to whatever the shell has opened, which is not ours to replace.
    let descriptors = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"];
    if path.file_name().is_none() || path.to_string_lossy().ends_with(std::path::is_separator) {
        refuse!("-o {} names no file: add a file's name", path.display());
    }
    match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(true),
        found => Ok(found.to("write", path.display())?.is_file()
            && !descriptors.iter().any(|it| path.starts_with(it))),
    }
}

pub fn write(writer: &Writer, path: &Path, resume: bool) -> Result<()> {
    let contents = &writer.contents;
    contents.job.finite_count("a file")?;
    let claim = Claim::new(path)?;
    let old = old_record(&claim, contents, resume)?;
    let record = |checksum| Record { contents: contents.clone(), checksum };
    let name = path.display();

    if resume && claim.file.exists() {
        let other = old.as_ref().map(|it| &it.contents).filter(|it| !it.is_same_file_as(contents));
        if other.is_some() && !claim.part.exists() {
            refuse!("{name} was finished with other flags: drop --resume to replace it");
        } else if other.is_none() {
            if let Some(checksum) = checksum_if_finished(writer, &claim.file)? {
                console::note(format!("{name} is already complete"));
                claim::remove(&claim.part).to("remove", claim.part.display())?;
                let record = record(checksum);
                return if old.as_ref() == Some(&record) {
                    Ok(())
                } else {
                    claim.publish_record(&record)
                };
            } else if old.is_some() {
                console::warn(format!("{name} does not match its record, so it is written again"));
            }
        }
    }

    let part = open_part(&claim, resume).to("write", &name)?;
    let checksum = write_part(writer, part, &claim.part).map_err(|failure| match failure {
        Failure::Machine(cause) => Failure::Machine(format!("{cause}; --resume will continue")),
        other => other,
    })?;
    claim.publish_both(&record(checksum))
}

/// The record that is there, where it matters. Refuses to replace what must be kept.
fn old_record(claim: &Claim, new: &Contents, resume: bool) -> Result<Option<Record>> {
    if Record::is_foreign(&claim.record)? {
        let name = claim.record.display();
        refuse!(
            "the record would replace {name}, which is not one: move it, or choose another name"
        );
    }
    let old = if resume || new.shard.is_some() { Record::read(&claim.record)? } else { None };
    let range = |job: &Job| (job.offset, job.count, job.stride, job.terms);
    if let Some(Record { contents: Contents { job, .. }, .. }) = &old
        && new.shard.is_some()
        && claim.file.exists()
        && range(job) != range(&new.job)
    {
        let describe = |job: &Job| {
            format!(
                "{} from index {} by {}",
                counted(job.reach(), "output"),
                job.offset,
                job.spacing()
            )
        };
        refuse!(
            "{} holds a different range ({}) than this shard ({}): keep I/N and the range as they \
             were, put {{shard}} in the name, or delete it",
            claim.file.display(),
            describe(job),
            describe(&new.job)
        );
    }
    Ok(old)
}

/// The checksum of the values, if `path` holds exactly the right bytes.
fn checksum_if_finished(writer: &Writer, path: &Path) -> Result<Option<Checksum>> {
    let name = path.display();
    let mut overlay = Overlay::new(File::open(path).to("read", &name)?);
    let checksum = writer.emit(true, writer.progress(), &mut |bytes| {
        let agrees = overlay.compare(bytes).to("read", &name)?;
        Ok(if agrees { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
    })?;
    Ok(overlay.is_whole().to("read", &name)?.then_some(checksum))
}

/// The unfinished file, with the permissions of the one that it will replace.
fn open_part(claim: &Claim, resume: bool) -> io::Result<File> {
    let permissions = fs::metadata(&claim.file).ok().map(|old| old.permissions());
    if permissions.as_ref().is_some_and(|it| it.readonly()) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
    }
    if !resume {
        claim::remove(&claim.part)?;
    }
    let part =
        File::options().read(true).write(true).create(true).truncate(false).open(&claim.part)?;
    if let Some(permissions) = permissions {
        // Some file systems have no permissions to set.
        let _ = part.set_permissions(permissions);
    }
    Ok(part)
}

fn write_part(writer: &Writer, part: File, path: &Path) -> Result<Checksum> {
    let name = path.display();
    let found = part.metadata().to("read", &name)?.len();
    let mut overlay = Overlay::new(part);
    let checksum = writer.emit(true, writer.progress(), &mut |bytes| {
        overlay.write(bytes).map(ControlFlow::Continue).to("write", &name)
    })?;
    if found > 0 {
        console::note(format!(
            "kept {} of the {} in {name}",
            overlay.kept(),
            counted(found, "byte")
        ));
    }
    overlay.finish().to("write", &name)?;
    Ok(checksum)
}
