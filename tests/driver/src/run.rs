//! Running a child process on the stand-in.

use std::fs::{self, File};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

use crate::{Event, Installation, Log, Setup, log, setup};

/// A process that takes this long has hung.
const PATIENCE: Duration = Duration::from_secs(600);

/// What a child process did.
#[derive(Debug)]
pub struct Run {
    /// Its exit status, unless a signal ended it.
    pub status: Option<i32>,
    /// Its standard output.
    pub stdout: Vec<u8>,
    /// Its standard error.
    pub stderr: String,
    /// What the driver saw.
    pub log: Log,
}

impl Setup {
    /// Runs `command` on this machine.
    ///
    /// # Panics
    /// If it hangs, or misuses the driver.
    pub fn run(&self, command: &mut Command) -> Run {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        let library = env::current_exe().unwrap().with_file_name("libstand_in.so");
        assert!(library.exists(), "Cargo has not built {}", library.display());
        for name in ["libcuda.so", "libcuda.so.1"] {
            match self.installation {
                Installation::Damaged => fs::write(path(name), "no library").unwrap(),
                _ => std::os::unix::fs::symlink(&library, path(name)).unwrap(),
            }
        }
        let [_, stdout, stderr] = ["log", "out", "err"].map(|it| File::create(path(it)).unwrap());
        command.env("LD_LIBRARY_PATH", folder.path()).env(log::VARIABLE, path("log"));
        command.env(setup::VARIABLE, serde_json::to_string(self).unwrap());
        let mut child = command.stdin(Stdio::null()).stdout(stdout).stderr(stderr).spawn().unwrap();

        let started = Instant::now();
        while child.try_wait().unwrap().is_none() && started.elapsed() < PATIENCE {
            thread::sleep(Duration::from_millis(2));
        }
        child.kill().unwrap();
        let run = Run {
            status: child.wait().unwrap().code(),
            stdout: fs::read(path("out")).unwrap(),
            stderr: fs::read_to_string(path("err")).unwrap(),
            log: Log::read(&path("log")),
        };
        assert!(started.elapsed() < PATIENCE, "{command:?} hung");
        let misuse = run.log.0.iter().find(|event| matches!(event, Event::Misuse(_)));
        assert!(misuse.is_none(), "{misuse:?} by {command:?}, which said: {}", run.stderr);
        run
    }

    /// Runs `body` on this machine, by running the calling test again in a child process. So a test
    /// calls this once, and does nothing else.
    pub fn test(&self, body: impl FnOnce()) {
        if env::var_os(setup::VARIABLE).is_some() {
            return body();
        }
        let mut again = Command::new(env::current_exe().unwrap());
        let run = self.run(
            again.args(["--include-ignored", "--exact"]).arg(thread::current().name().unwrap()),
        );
        let report = String::from_utf8_lossy(&run.stdout);
        assert!(run.status == Some(0) && report.contains(" 1 passed"), "{report}{}", run.stderr);
    }
}
