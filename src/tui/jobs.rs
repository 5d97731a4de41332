//! Slow work, off the main thread.
//!
//! Starting a [`Job`] gives a [`Pending`], and the result goes there and nowhere else. To replace or
//! cancel a job, drop its `Pending`: the job is skipped if it has not begun, and its result is lost
//! if it has. So a late result can never land in a view that has moved on.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::io;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Weak};
use std::time::Duration;

use anyhow::Result;

use super::Event;

/// Each kind of work has a thread of its own, so that a long diff never holds up a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lane {
    Search,
    /// Looking for a better match in other releases.
    Elsewhere,
    Timeline,
    Diff,
    Stack,
    /// Reading and checking the project's source.
    Project,
    Clipboard,
    Save,
    Fetch,
}

/// What a job tells the main loop through.
pub type Events = Sender<Event>;

/// Work for a lane's thread.
pub struct Job<'a> {
    pub lane: Lane,
    interest: Weak<()>,
    work: Box<dyn FnOnce(&Events) + Send + 'a>,
}

impl<'a> Job<'a> {
    pub(super) fn new<T: Send + 'a>(lane: Lane, work: impl FnOnce(&Events) -> T + Send + 'a) -> (Self, Pending<T>) {
        let (sender, result) = mpsc::channel();
        let interest = Arc::new(());
        let work = Box::new(move |events: &Events| {
            if sender.send(work(events)).is_ok() {
                // This fails only once the explorer has quit.
                let _ = events.send(Event::JobDone);
            }
        });
        (
            Self { lane, interest: Arc::downgrade(&interest), work },
            Pending { result: Some(result), _interest: interest },
        )
    }

    /// Whether anything still waits for the result.
    pub fn is_wanted(&self) -> bool {
        self.interest.strong_count() > 0
    }

    pub fn run(self, events: &Events) {
        (self.work)(events);
    }
}

/// The result that a job will give. It is idle by default, and again once the result is taken.
pub struct Pending<T> {
    result: Option<Receiver<T>>,
    _interest: Arc<()>,
}

impl<T> Default for Pending<T> {
    fn default() -> Self {
        Self { result: None, _interest: Arc::default() }
    }
}

impl<T> Pending<T> {
    pub fn is_running(&self) -> bool {
        self.result.is_some()
    }

    /// Takes the result, if it has come.
    pub fn poll(&mut self) -> Option<T> {
        self.result.as_ref()?.try_recv().ok().inspect(|_| self.result = None)
    }

    /// `None` if the time runs out, or if the job could not be started.
    pub fn wait(self, limit: Duration) -> Option<T> {
        self.result?.recv_timeout(limit).ok()
    }
}

/// A value that is worked out when it is first needed.
#[derive(Default)]
pub enum Load<T> {
    #[default]
    NotStarted,
    Running(Pending<Result<T>>),
    Ready(T),
    Failed(anyhow::Error),
}

impl<T> Load<T> {
    /// Takes in the job's result. Returns the value if it has only now become ready.
    pub fn poll(&mut self) -> Option<&T> {
        let Self::Running(pending) = self else { return None };
        *self = pending.poll()?.into();
        self.ready()
    }

    pub fn ready(&self) -> Option<&T> {
        if let Self::Ready(value) = self { Some(value) } else { None }
    }

    pub fn ready_mut(&mut self) -> Option<&mut T> {
        if let Self::Ready(value) = self { Some(value) } else { None }
    }

    pub fn is_running(&self) -> bool {
        matches!(self, Self::Running(_))
    }
}

impl<T> From<Result<T>> for Load<T> {
    fn from(result: Result<T>) -> Self {
        result.map_or_else(Self::Failed, Self::Ready)
    }
}

/// The lanes' threads, each started by its first job. They end when this is dropped.
#[derive(Default)]
pub struct Workers<'a>(HashMap<Lane, Sender<Job<'a>>>);

impl<'a> Workers<'a> {
    /// Queues a job behind the others of its lane. `spawn` runs a new lane's loop on a thread.
    pub fn submit<Thread>(
        &mut self,
        job: Job<'a>,
        events: &Events,
        spawn: impl FnOnce(Box<dyn FnOnce() + Send + 'a>) -> io::Result<Thread>,
    ) -> io::Result<()> {
        let lane = match self.0.entry(job.lane) {
            Entry::Occupied(lane) => lane.into_mut(),
            Entry::Vacant(slot) => {
                let (lane, queue) = mpsc::channel();
                let events = events.clone();
                spawn(Box::new(move || queue.iter().filter(Job::is_wanted).for_each(|job| job.run(&events))))?;
                slot.insert(lane)
            }
        };
        lane.send(job).expect("a lane's thread runs until its queue is closed");
        Ok(())
    }
}
