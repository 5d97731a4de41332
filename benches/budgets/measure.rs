//! Times whole processes.

use std::fs::File;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const MIN_RUNS: usize = 11;
const MAX_RUNS: usize = 200;
const TIME_PER_ROW: Duration = Duration::from_millis(700);

pub struct Run {
    pub command: Command,
    pub stdin: Option<PathBuf>,
}

impl From<Command> for Run {
    fn from(command: Command) -> Self {
        Self { command, stdin: None }
    }
}

impl Run {
    fn connect(&self) -> Stdio {
        self.stdin.as_ref().map_or(Stdio::null(), |path| File::open(path).unwrap().into())
    }

    /// Output is read through a pipe, since GNU diff skips its work when writing to /dev/null.
    pub fn once(&mut self) -> Duration {
        let stdin = self.connect();
        let start = Instant::now();
        let output = self.command.stdin(stdin).output().unwrap();
        let elapsed = start.elapsed();
        assert!(
            matches!(output.status.code(), Some(0 | 1)),
            "{:?}: {}",
            self.command,
            String::from_utf8_lossy(&output.stderr)
        );
        elapsed
    }

    /// Peak resident memory, from GNU time.
    pub fn megabytes(&self) -> f64 {
        let mut timed = Command::new("/usr/bin/time");
        timed.args(["-f", "%M"]).arg(self.command.get_program()).args(self.command.get_args());
        timed.envs(self.command.get_envs().filter_map(|(name, value)| Some((name, value?))));
        timed.current_dir(self.command.get_current_dir().unwrap_or(".".as_ref()));
        let report = String::from_utf8(timed.stdin(self.connect()).output().unwrap().stderr).unwrap();
        report.lines().last().unwrap().parse::<f64>().unwrap() / 1024.0
    }
}

/// The median time of each, in milliseconds. They take turns, so that noise hits all alike.
pub fn medians<const N: usize>(mut runs: [&mut Run; N]) -> [f64; N] {
    let mut samples = [const { Vec::new() }; N];
    let start = Instant::now();
    while samples[0].len() < MIN_RUNS || (samples[0].len() < MAX_RUNS && start.elapsed() < TIME_PER_ROW) {
        for (run, times) in runs.iter_mut().zip(&mut samples) {
            times.push(run.once());
        }
    }
    samples.map(|times| percentile(times, 50))
}

pub fn percentile(mut times: Vec<Duration>, percent: usize) -> f64 {
    times.sort();
    times[(times.len() * percent / 100).min(times.len() - 1)].as_secs_f64() * 1000.0
}

/// Two or three significant digits.
pub fn figure(number: f64) -> String {
    let decimals = if number >= 10.0 { 0 } else { (1.0 - number.log10().floor()).clamp(1.0, 4.0) as usize };
    format!("{number:.decimals$}")
}

pub fn table(title: &str, columns: &[&str]) {
    println!("\n### {title}\n\n| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}

pub fn row(cells: &[String]) {
    println!("| {} |", cells.join(" | "));
}
