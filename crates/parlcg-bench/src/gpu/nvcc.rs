//! Kernels in CUDA C++, which nvcc compiles for this machine's GPU as the benchmark runs.

use std::fs;
use std::process::Command;
use std::sync::OnceLock;

use anyhow::{Context, Result, ensure};

pub struct Source {
    text: &'static str,
    ptx: OnceLock<String>,
}

impl Source {
    pub const fn new(text: &'static str) -> Self {
        Self { text, ptx: OnceLock::new() }
    }

    pub fn ptx(&self) -> Result<&str> {
        if let Some(ptx) = self.ptx.get() {
            return Ok(ptx);
        }
        let folder = tempfile::tempdir()?;
        let [source, output] = ["kernels.cu", "kernels.ptx"].map(|it| folder.path().join(it));
        fs::write(&source, self.text)?;
        let status = Command::new("nvcc")
            .args(["-std=c++17", "-O3", "-ptx", "-arch=native", "-Iinclude", "-o"])
            .args([&output, &source])
            .status()
            .context("the kernels in C++ need nvcc")?;
        ensure!(status.success(), "nvcc failed; run this from the root of parlcg's source");
        let ptx = fs::read_to_string(output)?;
        Ok(self.ptx.get_or_init(|| ptx))
    }
}
