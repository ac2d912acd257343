//! The kernels that draw from a key's items.

use parlcg_core::internal::{ITEM_JUMPS, ItemZero, OWN_JUMPS, Word};
use parlcg_kernel::{AnyRows, ItemList, Middles, RangeRows, Shuffles, Sink};

use super::launch::{Job, Launch};
use super::pasted::Pasted;
use super::target::Target;
use super::{Status, demand, misuse};

pub fn job<W: Word, B: Word>(job: &str, pasted: Pasted, launch: &mut Launch) -> Status<Job> {
    let threads = launch.threads;
    match job {
        "range" => {
            let rows: RangeRows<W, B> = launch.arguments.take()?;
            let list = launch.arguments.take()?;
            check_tables(launch, &list)?;
            let target = Target::take(launch)?;
            Ok(Box::new(move || {
                target.store(size_of::<B>(), &|memory| {
                    (0..threads).for_each(|it| {
                        rows.run([&ITEM_JUMPS, &OWN_JUMPS], it, pasted.sample(), memory)
                    });
                })
            }))
        }
        "rows" => {
            let rows = launch.arguments.take::<AnyRows<W>>()?.knowing(pasted.constants.width);
            let list = launch.arguments.take()?;
            let (starts, target) = (starts(launch, *rows.zero(), list)?, Target::take(launch)?);
            Ok(Box::new(move || {
                let start = &starts();
                target.store(size_of::<B>(), &|memory| {
                    for thread in 0..threads {
                        let store = |position, value: B| memory.store(position, value);
                        rows.run(&OWN_JUMPS, thread, pasted.sample(), |row, _| start(row), store);
                    }
                })
            }))
        }
        _ => Err(misuse!("the stand-in has no job {job} for keys")),
    }
}

pub fn shuffles<B: Word>(launch: &mut Launch) -> Status<Job> {
    let (job, threads): (Shuffles, _) = (launch.arguments.take()?, launch.threads);
    let list = launch.arguments.take()?;
    let (starts, target) = (starts(launch, job.rows.zero, list)?, Target::take(launch)?);
    Ok(Box::new(move || {
        let start = &starts();
        target.store(size_of::<B>(), &|memory| {
            for thread in 0..threads {
                job.run((thread, threads), start, |at, value: B| memory.store(at, value));
            }
        })
    }))
}

fn check_tables(launch: &Launch, list: &ItemList) -> Status {
    launch.check_table(list.item_jumps, &ITEM_JUMPS)?;
    launch.check_table(list.own_jumps, &OWN_JUMPS)
}

/// The first state of each row.
type Starts = Box<dyn Fn(u64) -> u128>;

/// The lists are not read until the kernel runs.
pub fn starts(
    launch: &Launch,
    zero: ItemZero,
    list: ItemList,
) -> Status<impl FnOnce() -> Starts + use<>> {
    check_tables(launch, &list)?;
    let has_middles = launch.module.constants.middles == 1;
    demand!(!has_middles || launch.shared_bytes >= Middles::BYTES, "the middles have no room");
    let region = |address| (address != 0).then(|| launch.gpu.region(address, 0)).transpose();
    let regions = [region(list.ids)?, region(list.own_steps)?];
    let reach = move |id| match has_middles {
        true => Middles::reach(&zero, &ITEM_JUMPS, id, |it| Middles::state(&zero, &ITEM_JUMPS, it)),
        false => zero.state_of(&ITEM_JUMPS, id),
    };
    Ok(move || -> Starts {
        let [ids, steps] = regions.map(|it| it.map_or(vec![], |it| it.words()));
        Box::new(move |row| {
            let load = |address| if address == list.ids { &ids } else { &steps }[row as usize];
            list.start((&zero, &OWN_JUMPS), row, reach, load)
        })
    })
}
