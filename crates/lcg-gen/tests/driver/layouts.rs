//! Which GPUs do the work, and that it changes no byte.

use std::fs;

use stand_in::{Run, Setup};

use crate::{assert_failed, command, json, on_the_cpu, output, run};

/// Each layout of three GPUs, and the GPU that each of its host threads drives.
const LAYOUTS: [(&str, &[usize]); 7] = [
    ("1", &[0]),
    ("2", &[0, 1]),
    ("3", &[0, 1, 2]),
    ("7", &[0, 0, 0, 1, 1, 2, 2]),
    ("gpu:2", &[0, 1]),
    ("all", &[0, 1, 2]),
    ("cuda:1,cpu", &[1]),
];

#[test]
fn every_layout_gives_the_cpus_bytes() {
    for job in [
        "-n 5000001 --offset 2^100+1 -t u32 --format bin",
        "-n 9999 -g mrg32k3a --stride 3 --dist normal",
        "--lcg 5,1,2^128 -n 999",
        "stats -n 300001 -g java --dist exponential -t f32 --json",
        "sums -n 999 --terms 1001 -g minstd --dist normal",
        "sums -n 3 --terms 300001",
    ] {
        let expected = on_the_cpu(job);
        for (layout, gpus) in LAYOUTS {
            let run = run(&Setup::gpus(3), &format!("{job} --devices {layout}"));
            assert_eq!(run.log.started().last(), gpus.last(), "{job} on {layout}");
            assert!(output(run) == expected, "{job} on {layout}");
        }
    }
}

#[test]
fn each_device_has_one_host_thread_and_sharing_is_noted() {
    for (layout, gpus) in LAYOUTS {
        let run = run(&Setup::gpus(3), &format!("-n 1e7 -t u32 -o /dev/null --devices {layout}"));
        assert_eq!(run.log.gpus_by_thread(), Vec::from_iter(gpus.chunks(1)), "{layout}");
        let notes = Vec::from_iter(run.stderr.lines());
        assert_eq!((run.status, notes.len()), (Some(0), usize::from(layout == "7")), "{notes:?}");
        assert!(notes.iter().all(|note| note.contains("7 workers share 3 GPUs")), "{notes:?}");
    }
}

#[test]
fn a_file_from_gpus_verifies_on_any_layout() {
    let (setup, folder) = (Setup::gpus(3), tempfile::tempdir().unwrap());
    let here = |arguments: &str| setup.run(command(arguments).current_dir(&folder));
    output(here("-n 1000001 --dist normal -o values.npy --devices 3"));
    for layout in ["cpu", "2", "cuda:1,cpu"] {
        output(here(&format!("verify values.npy --devices {layout}")));
    }
}

#[test]
fn a_missing_gpu_is_an_error_and_starts_no_other() {
    for layout in ["gpu:3", "cuda:2", "cuda:0,cuda:2,cpu"] {
        let run = run(&Setup::gpus(2), &format!("--devices {layout}"));
        assert_failed(&run, 3, &["no cuda:2", "the last GPU here is cuda:1"]);
        assert_eq!((run.stdout, run.log.started()), (vec![], vec![]));
    }
}

#[test]
fn a_small_job_never_touches_the_driver() {
    for job in ["", "-n 1e6 -o /dev/null", "stats -n 1e6", "sums --terms 1000", "list", "--help"] {
        let Run { status, log, .. } = run(&Setup::gpus(2), job);
        assert_eq!((status, log.0), (Some(0), vec![]), "{job}");
    }
}

#[test]
fn the_ranks_on_a_node_get_different_gpus() {
    let open_mpi =
        ["RANK", "SIZE", "LOCAL_RANK", "LOCAL_SIZE"].map(|it| format!("OMPI_COMM_WORLD_{it}"));
    let mpich = ["PMI_RANK", "PMI_SIZE", "MPI_LOCALRANKID", "MPI_LOCALNRANKS"].map(String::from);
    let slurm = ["PROCID", "STEP_NUM_TASKS", "LOCALID", "STEP_TASKS_PER_NODE"]
        .map(|it| format!("SLURM_{it}"));
    // Each case has two nodes of four GPUs, and the GPUs of each rank on a node.
    for (names, layout, shares) in [
        (&open_mpi, "1", &[&[0][..], &[1], &[2]][..]),
        (&open_mpi, "all", &[&[0, 1], &[2, 3]]),
        (&mpich, "2", &[&[0, 1], &[2, 3]]),
        (&slurm, "all", &[&[0], &[1], &[2], &[3], &[0]]),
        (&slurm, "cuda:3", &[&[3], &[3]]),
    ] {
        let (folder, seats) = (tempfile::tempdir().unwrap(), shares.len());
        let mut whole = Vec::new();
        for rank in 0..2 * seats {
            let mut command = command("-n 9999 --shard auto -o part{shard}.bin --devices");
            let numbers = [rank, 2 * seats, rank % seats, seats].map(|it| it.to_string());
            command.arg(layout).envs(names.iter().zip(numbers)).current_dir(&folder);
            let run = Setup::gpus(4).run(&mut command);
            assert_eq!(run.log.started(), shares[rank % seats], "{command:?}: {}", run.stderr);
            whole.extend(fs::read(folder.path().join(format!("part{rank}.bin"))).unwrap());
        }
        assert!(whole == on_the_cpu("-n 9999 --format bin"), "{layout}");
    }
}

#[test]
fn a_rank_of_srun_gets_its_share_of_its_own_node() {
    // The GPUs that rank 1 of a node sees, what Slurm tells it, and the GPUs that it starts.
    for (visible, node, tasks, granted, share) in [
        (4, "0", "2,4", ("GPUS_ON_NODE", "4"), &[2, 3][..]),
        (2, "0", "2", ("GPUS_ON_NODE", "4"), &[0, 1]),
        (4, "1", "1,4", ("GPUS_PER_TASK", ""), &[1]),
        (4, "2", "2(x3),4", ("GPUS_PER_TASK", ""), &[2, 3]),
        (4, "3", "2(x3),4", ("GPUS_PER_TASK", ""), &[1]),
        (4, "2", "1,4(x2)", ("GPUS_PER_TASK", ""), &[1]),
        (2, "0", "2", ("GPUS_PER_TASK", "2"), &[0, 1]),
        (2, "0", "4", ("GPUS_PER_TASK", "a100:2"), &[0, 1]),
        (2, "0", "2", ("GPUS_PER_TASK", "a100:1,v100:1"), &[0, 1]),
        (4, "0", "2", ("GPUS_PER_TASK", "2"), &[2, 3]),
    ] {
        let mut rank = command("-n 9999 --shard auto -o /dev/null --devices all");
        let ranks = [("PROCID", "1"), ("STEP_NUM_TASKS", "9"), ("LOCALID", "1"), ("NODEID", node)];
        let shares = [("STEP_TASKS_PER_NODE", tasks), granted];
        rank.envs(ranks.iter().chain(&shares).map(|(name, it)| (format!("SLURM_{name}"), it)));
        assert_eq!(Setup::gpus(visible).run(&mut rank).log.started(), share, "{rank:?}");
    }
}

#[test]
fn devices_lists_each_gpu() {
    let report = json(&output(run(&Setup { memory: 1 << 30, ..Setup::gpus(2) }, "devices --json")));
    let gpu = |device, name| serde_json::json!({ "device": device, "name": name, "memory_bytes": 1 << 30 });
    let expected = serde_json::json!([gpu("cuda:0", "Stand-in 0"), gpu("cuda:1", "Stand-in 1")]);
    assert_eq!(report["gpus"], expected);
}
