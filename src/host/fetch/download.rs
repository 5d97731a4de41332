//! One download over HTTP or HTTPS, with retries, progress and cancelling.

use std::io::{self, Cursor, Read};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

use super::pace::Pace;
use super::request::{Failure, Request};
use super::{Job, redact};

/// The least pauses before the second and the third attempt.
const PAUSES: [Duration; 2] = [Duration::from_millis(300), Duration::from_secs(1)];
const PACE_WINDOW: Duration = Duration::from_secs(30);

enum Event {
    Start { final_path: String, total: Option<u64> },
    Bytes(Vec<u8>),
    End,
}

/// A response as it arrives. The socket is on another thread, so waiting for it can be cancelled.
pub struct Body<'a> {
    job: &'a Job<'a>,
    step: &'a str,
    events: Receiver<Result<Event, Failure>>,
    /// The path of the address that the last redirect led to.
    pub final_path: String,
    chunk: Cursor<Vec<u8>>,
    received: u64,
    total: Option<u64>,
    reported: Instant,
    pace: Pace,
    is_complete: bool,
    failure: Option<Failure>,
}

/// Hands the response to `consume`, from the start again if the connection breaks.
pub fn get<T>(job: &Job, request: &Request, consume: impl Fn(&mut Body) -> Result<T>) -> Result<T> {
    let server = redact::server(&request.address);
    let mut step = format!("Downloading {} from {server}", request.what);
    let mut retries = (2..).zip(PAUSES);
    loop {
        job.report(&step, 0, None);
        let mut body = Body::open(job, &step, request.clone());
        let result = body.advance().map_err(Into::into).and_then(|()| consume(&mut body));
        let Some(failure) = body.failure else {
            return result.with_context(|| format!("what {server} sent as {} cannot be read", request.what));
        };
        let Some((asked, (attempt, least))) = failure.retry_after.zip(retries.next()) else { bail!(failure.message) };
        if asked > least {
            job.report(&format!("Waiting {} s, as the server asks", asked.as_secs()), 0, None);
        }
        let resume = Instant::now() + asked.max(least);
        while Instant::now() < resume {
            job.check_cancel()?;
            thread::sleep(Job::TICK);
        }
        step = format!("Downloading {} again (attempt {attempt} of {})", request.what, PAUSES.len() + 1);
    }
}

impl<'a> Body<'a> {
    fn open(job: &'a Job, step: &'a str, request: Request) -> Self {
        let (sender, events) = sync_channel(32);
        thread::spawn(move || sender.send(receive(&request, &sender).map(|()| Event::End)));
        Self {
            job,
            step,
            events,
            final_path: String::new(),
            chunk: Cursor::default(),
            received: 0,
            total: None,
            reported: Instant::now(),
            pace: Pace::new(PACE_WINDOW),
            is_complete: false,
            failure: None,
        }
    }

    /// Waits for the next event.
    fn advance(&mut self) -> io::Result<()> {
        let event = loop {
            self.job.check_cancel().map_err(io::Error::other)?;
            let start = Instant::now();
            let event = self.events.recv_timeout(Job::TICK);
            if let Err(slow) = self.pace.check(start.elapsed(), self.received) {
                break Err(Failure::lasting(slow.to_string()));
            }
            if !matches!(event, Err(RecvTimeoutError::Timeout)) {
                break event.map_err(io::Error::other)?;
            }
        };
        match event {
            Ok(Event::Start { final_path, total }) => {
                self.final_path = final_path;
                self.total = total;
            }
            Ok(Event::Bytes(bytes)) => {
                self.received += bytes.len() as u64;
                self.chunk = Cursor::new(bytes);
            }
            Ok(Event::End) => self.is_complete = true,
            Err(failure) => {
                self.failure = Some(failure);
                return Err(io::ErrorKind::ConnectionAborted.into());
            }
        }
        if self.is_complete || self.reported.elapsed() >= Job::TICK {
            self.job.report(self.step, self.received, self.total);
            self.reported = Instant::now();
        }
        Ok(())
    }
}

impl Read for Body<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.chunk.position() == self.chunk.get_ref().len() as u64 && !self.is_complete {
            self.advance()?;
        }
        self.chunk.read(buffer)
    }
}

/// Ends early once nobody listens.
fn receive(request: &Request, events: &SyncSender<Result<Event, Failure>>) -> Result<(), Failure> {
    let (hop, response) = request.send()?;
    let mut event = Event::Start { final_path: hop.address.path().to_owned(), total: response.body().content_length() };
    let mut reader = response.into_body().into_reader();
    while events.send(Ok(event)).is_ok() {
        let mut bytes = vec![0; 1 << 16];
        match reader.read(&mut bytes).map_err(|error| hop.explain(&error.into()))? {
            0 => break,
            length => bytes.truncate(length),
        }
        event = Event::Bytes(bytes);
    }
    Ok(())
}
