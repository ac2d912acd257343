//! A folder to run commands in.

use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

use serde_json::Value as Json;
use tempfile::TempDir;

pub struct Lab(TempDir);

pub struct Ran {
    script: String,
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

/// A run that is frozen in the middle of writing. Dropping it kills it.
pub struct Frozen(Child);

impl Lab {
    pub fn new() -> Self {
        Self(TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap())
    }

    fn bash(&self, script: &str) -> Command {
        let programs = Path::new(env!("CARGO_BIN_EXE_lcg-gen")).parent().unwrap();
        let mut command = Command::new("bash");
        command.args(["-e", "-o", "pipefail", "-c", script]).current_dir(&self.0);
        command.env("PATH", format!("{}:{}", programs.display(), env::var("PATH").unwrap()));
        // The tests may themselves have been started by a launcher.
        for (name, _) in env::vars() {
            if ["OMPI_", "PMI_", "MPI_", "SLURM_"].iter().any(|it| name.starts_with(it)) {
                command.env_remove(name);
            }
        }
        command.stdin(Stdio::null());
        command
    }

    /// Runs a Bash script, which ends at the first command that fails.
    pub fn run(&self, script: &str) -> Ran {
        let output = self.bash(script).output().unwrap();
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        let (stdout, stderr) = (text(&output.stdout), text(&output.stderr));
        Ran { script: script.into(), status: output.status.code(), stdout, stderr }
    }

    /// The output of a script that must succeed.
    #[track_caller]
    pub fn ok(&self, script: &str) -> String {
        self.run(script).exits(0).stdout
    }

    #[track_caller]
    pub fn json(&self, script: &str) -> Json {
        self.run(script).exits(0).json()
    }

    /// Starts `command`, and stops it as soon as `part` has some bytes.
    pub fn freeze(&self, command: &str, part: &str) -> Frozen {
        let mut run = Frozen(self.bash(&format!("exec {command}")).spawn().unwrap());
        while !fs::metadata(self.path(part)).is_ok_and(|it| it.len() > 0) {
            assert!(run.0.try_wait().unwrap().is_none(), "{command} ended before it was frozen");
            thread::sleep(Duration::from_millis(1));
        }
        self.ok(&format!("kill -STOP {}", run.0.id()));
        run
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn flip_byte(&self, name: &str, at: usize) {
        let mut bytes = self.read(name);
        bytes[at] ^= 1;
        self.write(name, bytes);
    }

    /// The names in the folder, sorted, with spaces between.
    pub fn listing(&self) -> String {
        self.ok("LC_ALL=C ls -A").split_whitespace().collect::<Vec<_>>().join(" ")
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        let Self { script, stdout, stderr, .. } = &self;
        assert_eq!(self.status, Some(status), "{script}\n{stdout:.2000}{stderr}");
        self
    }

    /// Asserts a failure whose one line of explanation has `words` in it.
    #[track_caller]
    pub fn fails(self, status: i32, words: &str) -> Self {
        let ran = self.exits(status);
        let is_aside = |line: &&str| line.starts_with("note: ") || line.starts_with("warning: ");
        let lines: Vec<_> = ran.stderr.lines().filter(|line| !is_aside(line)).collect();
        let is_right = matches!(lines[..], [it] if it.starts_with("error: ") && it.contains(words));
        assert!(
            is_right,
            "{}\nwanted one error with {words:?}, but got\n{}",
            ran.script, ran.stderr
        );
        ran
    }

    /// Asserts that either output has `words` in it.
    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        let said = format!("{:.5000}{}", self.stdout, self.stderr);
        assert!(said.contains(words), "{}\nwanted {words:?} in\n{said}", self.script);
        self
    }

    pub fn json(&self) -> Json {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

impl Frozen {
    /// Lets the run go on with `signal` pending, and waits for its end.
    pub fn interrupt(mut self, signal: &str) {
        let script = format!("kill -{signal} {0}; kill -CONT {0}", self.0.id());
        Lab::new().ok(&script);
        assert_eq!(self.0.wait().unwrap().code(), None, "the signal did not end it");
    }
}

impl Drop for Frozen {
    fn drop(&mut self) {
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }
}
