//! Nodes that withhold locks or memory.

use std::fs;
use std::process::Command;

use stand_in::{Setup, compile_library};

use crate::{assert_failed, command, on_the_cpu};

#[test]
fn a_file_system_without_locks_gives_a_warning() {
    // The codes of NFS without its lock daemon, of Lustre without `-o flock`, and of Cray's DVS.
    for code in ["ENOLCK", "ENOSYS", "524"] {
        let folder = tempfile::tempdir().unwrap();
        let refusing = folder.path().join("refusing.so");
        let flock = format!("int flock(int file, int how) {{ errno = {code}; return -1; }}");
        compile_library(&format!("#include <errno.h>\n{flock}"), &refusing);
        let mut command = command("-o values.bin");
        let run = Setup::gpus(0).run(command.env("LD_PRELOAD", refusing).current_dir(&folder));
        assert_failed(&run, 0, &["warning: this file system has no locks"]);
        assert_eq!(fs::read(folder.path().join("values.bin")).unwrap(), on_the_cpu("--format bin"));
    }
}

#[test]
fn a_limit_on_memory_gives_the_values_or_status_3() {
    const JOB: &str = "--threads 64 -n 3e6";
    let expected = on_the_cpu(JOB);
    for kilobytes in (100_000..=1_000_000).step_by(100_000) {
        let script = format!(r#"ulimit -v {kilobytes}; exec "$0" {JOB}"#);
        let mut limited = Command::new("sh");
        let run = Setup::gpus(0).run(limited.args(["-c", &script, env!("CARGO_BIN_EXE_lcg-gen")]));
        match run.status {
            Some(0) => assert!(run.stdout == expected, "{script}"),
            status => assert!(status == Some(3) && !run.stderr.is_empty(), "{script}: {status:?}"),
        }
    }
}
