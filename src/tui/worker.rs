//! Runs slow work off the main thread. Except for saves, the newest request replaces any that waits.

use std::collections::HashMap;
use std::sync::mpsc::{self, Sender};
use std::thread;

use super::event::{Job, Lane, Message};

pub struct Workers {
    messages: Sender<Message>,
    lanes: HashMap<Lane, Sender<Job>>,
}

impl Workers {
    pub fn new(messages: Sender<Message>) -> Self {
        Self { messages, lanes: HashMap::new() }
    }

    pub fn submit(&mut self, lane: Lane, job: Job) {
        let jobs = self.lanes.entry(lane).or_insert_with(|| {
            let (jobs, queue) = mpsc::channel::<Job>();
            let messages = self.messages.clone();
            thread::spawn(move || {
                while let Ok(job) = queue.recv() {
                    let newer = if lane == Lane::Save { None } else { queue.try_iter().last() };
                    newer.unwrap_or(job)(&messages);
                }
            });
            jobs
        });
        jobs.send(job).expect("a worker lives as long as the process");
    }
}
