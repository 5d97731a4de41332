//! The timeline of every resource, since a chosen few would hide the slow ones.

use std::time::Duration;

use azx::schema::Kind;
use azx::store::Store;
use itertools::Itertools;

use crate::measure::{self, Run, figure};
use crate::rivals::{self, TIMELINE_BUDGET};

const RUNS: usize = 3;
const RESOURCES_PER_RIVAL_RUN: usize = 100;
const SLOWEST_SHOWN: usize = 3;

pub fn run() {
    let (store, sandbox) = (Store::built_in(), rivals::sandbox_with_catalog());
    let names = store.newest().unwrap().names().unwrap().filter(|name| name.kind == Kind::Resource);
    let names = names.map(|name| name.token().short()).collect_vec();
    let timeline = |name: &str| Run::from(sandbox.command(&["timeline", name]));
    let (mut times, mut rival_times) = (vec![Vec::new(); names.len()], Vec::new());
    for (position, name) in (0..RUNS).flat_map(|_| names.iter().enumerate()) {
        times[position].push(timeline(name).once());
        rival_times.extend((position % RESOURCES_PER_RIVAL_RUN == 0).then(|| rivals::jq_one_resource().once()));
    }
    let times: Vec<Duration> = times.into_iter().map(|runs| runs.into_iter().sorted().nth(RUNS / 2).unwrap()).collect();
    let rival_time = measure::percentile(rival_times, 50);
    let ratio = |percent| figure(measure::percentile(times.clone(), percent) / rival_time);
    let over = times.iter().filter(|time| time.as_secs_f64() * 1000.0 > TIMELINE_BUDGET * rival_time).count();
    measure::table("Every timeline, as a ratio to jq", &["Resources", "p50", "p90", "p99", "Slowest", "Over budget"]);
    measure::row(&[names.len().to_string(), ratio(50), ratio(90), ratio(99), ratio(100), over.to_string()]);

    measure::table("The slowest timelines", &rivals::COLUMNS);
    for (_, name) in times.iter().zip(&names).k_largest(SLOWEST_SHOWN) {
        let label = format!("timeline {name}");
        rivals::compare(&label, timeline(name), "`jq`, 34 MB", rivals::jq_one_resource(), TIMELINE_BUDGET);
    }
}
