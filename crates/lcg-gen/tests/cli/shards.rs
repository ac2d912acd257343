//! `--shard`, by hand and under launchers.

use crate::lab::Lab;

#[test]
fn shards_in_order_are_the_whole_stream() {
    let lab = Lab::new();
    let jobs = ["-n 1003 --offset 2^70 --stride 3 -t f32", "-n 5", "sums --terms 4 -n 50"];
    for job in jobs {
        lab.ok(&format!(
            "rm -f part*; lcg-gen {job} -o whole
            for i in $(seq 0 10); do lcg-gen {job} --shard $i/11 -o part-{{shard}}.bin; done
            cat part-00.bin part-0[1-9].bin part-10.bin | cmp - whole"
        ));
        let checksum =
            |files| lab.json(&format!("lcg-gen verify --json {files}"))["checksum"].take();
        assert_eq!(checksum("part-*"), checksum("whole"), "{job}");
    }
    let lengths = lab.ok("for i in 0 1 2 3; do lcg-gen --shard $i/4 | wc -l; done");
    assert_eq!(lengths, "2\n3\n2\n3\n");
    lab.ok("cmp <(lcg-gen -n 2^64-1 --shard 1/3 | head -1) <(lcg-gen --offset 0x5555555555555555 -n 1)");
}

#[test]
fn gaps_and_overlaps_are_reported() {
    let lab = Lab::new();
    lab.ok("for i in 0 1 2 3; do lcg-gen -n 100 --shard $i/4 -o a{shard}; done
        lcg-gen -n 100 --shard 1/3 -o third; lcg-gen -n 100 -s 9 --shard 1/4 -o stray");
    let verify = |files| lab.run(&format!("lcg-gen verify {files}"));
    verify("a3 a1 a0 a2").exits(0).says("100 right values in 4 files");
    verify("a2").exits(0).says("shard 2 of 4");
    verify("a0 a1 a3").fails(1, "gap: no file holds indices 50 to 74");
    verify("a1 a2").fails(1, "indices 0 to 24").says("indices 75 to 99");
    verify("a0 stray a2 a3")
        .fails(1, "indices 25 to 49")
        .says("stray is a shard of another stream than a0");
    verify("a0 a1 a1 a2 a3").fails(1, "a1 and a1 overlap");
    verify("a? third").fails(1, "a1 and third overlap: both hold indices 33 to 49");

    lab.ok("lcg-gen -o first; lcg-gen --offset 15 -o second");
    verify("first second").exits(0).says("no file holds indices 10 to 14");

    lab.ok("for i in 0 1 2; do lcg-gen --offset 2^128-3 -n 3 --shard $i/3 -o z{shard}; done");
    verify("z0 z1 z2").exits(0);
    verify("z0 z1").fails(1, &format!("indices {0} to {0}", u128::MAX));
    verify("z0 z1 z2 z2").fails(1, "z2 and z2 overlap");
}

#[test]
fn a_shard_never_replaces_another_range() {
    let lab = Lab::new();
    lab.ok("lcg-gen -n 100 --shard 1/4 -o a{shard}; cp a1 before");
    for flags in ["--shard 1/2 -o a{shard}", "--shard 1/2 -o a1 --resume", "--shard 2/4 -o a1"] {
        lab.run(&format!("lcg-gen -n 100 {flags}")).fails(2, "different range");
    }
    lab.ok("cmp a1 before; lcg-gen -n 100 --shard 1/4 -o a{shard}; cmp a1 before");
}

#[test]
fn auto_reads_each_launchers_variables() {
    let lab = Lab::new();
    let launchers = [
        "OMPI_COMM_WORLD_RANK=2 OMPI_COMM_WORLD_SIZE=3 SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=1",
        "PMI_RANK=2 PMI_SIZE=3 SLURM_JOB_ID=7 SLURM_STEP_ID=-5 SLURM_PROCID=0 SLURM_NTASKS=3",
        "SLURM_JOB_ID=7 SLURM_STEP_ID=4 SLURM_PROCID=2 SLURM_NTASKS=3",
        "PMI_RANK=2 PMI_SIZE=3 MPI_LOCALRANKID=0",
        "SLURM_JOB_ID=7 SLURM_STEP_ID=0 SLURM_PROCID=2 SLURM_NTASKS=8 SLURM_STEP_NUM_TASKS=3",
        "SLURM_PROCID=2 SLURM_NTASKS=3 SLURM_LOCALID=1 SLURM_STEP_TASKS_PER_NODE='2(x2)'",
    ];
    for launcher in launchers {
        lab.ok(&format!("{launcher} lcg-gen --shard auto --devices 1 -o a{{shard}}.txt"));
        lab.ok("lcg-gen --shard 2/3 | cmp - a2.txt; rm a2*");
        lab.run(&format!("{launcher} lcg-gen --shard auto -o a.txt")).fails(2, "put {shard}");
    }
    let auto =
        |variables: &str| lab.run(&format!("{variables} lcg-gen --shard auto -o a{{shard}}"));
    auto("SLURM_JOB_ID=7 SLURM_PROCID=0 SLURM_NTASKS=4").fails(2, "srun");
    // The batch, interactive, extern and pending steps of `slurm.h`, signed and unsigned.
    for step in [-5, -6, -4, -3, 0xffff_fffb_i64, 0xffff_fffa] {
        for size in ["SLURM_NTASKS", "SLURM_STEP_NUM_TASKS"] {
            let variables = format!("SLURM_JOB_ID=1 SLURM_STEP_ID={step} SLURM_PROCID=0 {size}=8");
            auto(&variables).fails(2, "srun");
        }
    }
    auto("SLURM_ARRAY_TASK_ID=1 SLURM_ARRAY_TASK_COUNT=4").fails(2, "pass I/N");
    auto("PMI_RANK=3 PMI_SIZE=3").fails(2, "PMI_RANK=3");
    assert_eq!(lab.listing(), "");
}

#[test]
fn the_first_rank_alone_warns_about_the_whole_range() {
    let lab = Lab::new();
    let rank = |rank: u32| {
        let command = "lcg-gen --lcg 5,1,16 -n 20 --shard auto -o /dev/null";
        lab.run(&format!("PMI_RANK={rank} PMI_SIZE=2 {command}")).exits(0)
    };
    rank(0).says("20 values exceed the period");
    assert_eq!(rank(1).stderr, "");
}

#[test]
#[ignore = "needs Open MPI's mpirun"]
fn ranks_of_mpirun_write_the_whole_stream() {
    let lab = Lab::new();
    let mpirun = "mpirun --allow-run-as-root --oversubscribe -n 3 lcg-gen -n 1e5+1 --shard auto";
    lab.ok(&format!("{mpirun} --devices 1 -o part-{{shard}}.bin; lcg-gen verify part-*"));
    lab.ok("cat part-?.bin | cmp - <(lcg-gen -n 1e5+1 --format bin)");
    lab.run(&format!("{mpirun} -o one.bin")).exits(2).says("put {shard}");
    assert!(!lab.listing().contains("one"));
}

#[test]
fn a_name_need_not_be_utf8() {
    let script = r"for i in 0 1; do lcg-gen --shard $i/2 -o $'\xe9-{shard}'; done
        test -f $'\xe9-1'; lcg-gen verify *";
    let lab = Lab::new();
    lab.run(script).exits(0).says("10 right values in 2 files");
    lab.run(r"lcg-gen -o $'\xe9-{shard}'").fails(2, "add --shard");
}
