//! Gaps and overlaps among files of one stream.

use std::ops::Range;

use num_bigint::BigUint;

use crate::job::Job;
use crate::record::Contents;

/// A file's name and contents.
type Named<'a> = (&'a str, &'a Contents);

/// Gives faults and remarks. A gap or overlap is a fault among shards, which claim to make a whole.
pub fn survey(files: &[Named]) -> (Vec<String>, Vec<String>) {
    let (mut faults, mut remarks) = (Vec::new(), Vec::new());
    if let [(name, Contents { shard: Some((shard, _)), .. })] = files {
        let advice = "name the others too, to look for gaps and overlaps";
        let remark = format!("{name} is shard {} of {}: {advice}", shard.index, shard.of);
        remarks.extend((shard.of > 1).then_some(remark));
        return (faults, remarks);
    }
    let mut sets: Vec<Vec<Named>> = Vec::new();
    for &file in files {
        match sets.iter_mut().find(|set| line_up(&set[0].1.job, &file.1.job)) {
            Some(set) => set.push(file),
            None => sets.push(vec![file]),
        }
    }
    let are_shards = |set: &[Named]| set.iter().any(|it| it.1.shard.is_some());
    let largest = sets.iter().filter(|set| are_shards(set)).rev().max_by_key(|set| set.len());
    let leader = largest.map_or("", |set| set[0].0);
    for set in sets {
        let (name, are_shards, found) = (set[0].0, are_shards(&set), gaps_and_overlaps(set));
        if !are_shards {
            remarks.extend(found);
        } else if name == leader || found.is_empty() {
            faults.extend(found);
        } else {
            let advice = "compare their records, and write it again or verify it apart";
            faults.push(format!("{name} is a shard of another stream than {leader}: {advice}"));
        }
    }
    (faults, remarks)
}

/// Whether both jobs are parts of one longer job.
fn line_up(one: &Job, other: &Job) -> bool {
    let phase = |job: &Job| (job.stride, job.terms, job.offset % job.spacing());
    one.source == other.source && phase(one) == phase(other)
}

/// The end can lie past the last index, and so beyond 128 bits.
fn indices(job: &Job) -> Range<BigUint> {
    job.offset.into()..BigUint::from(job.spacing()) * job.reach() + job.offset
}

fn gaps_and_overlaps(mut set: Vec<Named>) -> Vec<String> {
    let spacing = set[0].1.job.spacing();
    let span = |start: &BigUint, end: &BigUint| format!("indices {start} to {}", end - spacing);
    let whole = |it: &Named| indices(it.1.shard.as_ref().map_or(&it.1.job, |shard| &shard.1));
    let start = set.iter().map(|it| whole(it).start).min().unwrap_or_default();
    let end = set.iter().map(|it| whole(it).end).max().unwrap_or_default();
    let gap = |start: &_, end: &_| format!("there is a gap: no file holds {}", span(start, end));

    set.retain(|it| it.1.job.reach() > 0);
    set.sort_by_key(|it| it.1.job.offset);
    let (mut found, mut covered, mut farthest) = (Vec::new(), start, "");
    for (name, contents) in set {
        let own = indices(&contents.job);
        if own.start > covered {
            found.push(gap(&covered, &own.start));
        } else if own.start < covered {
            let both = span(&own.start, (&covered).min(&own.end));
            found.push(format!("{farthest} and {name} overlap: both hold {both}"));
        }
        if own.end > covered {
            (covered, farthest) = (own.end, name);
        }
    }
    found.extend((covered < end).then(|| gap(&covered, &end)));
    found
}
