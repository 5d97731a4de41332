//! One download over HTTP or HTTPS, with retries, progress and cancelling.

use std::io::{self, Cursor, Read};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use base64::prelude::{BASE64_STANDARD, Engine};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Error, ResponseExt};
use url::Url;

use super::{Job, redact};

/// The pauses before the second and the third attempt, in ticks.
const PAUSES: [u32; 2] = [3, 10];
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const SILENCE_TIMEOUT: Duration = Duration::from_secs(20);

#[derive(Clone)]
pub struct Request {
    pub address: Url,
    /// The variable that overrides the address.
    pub variable: &'static str,
    pub what: String,
    /// What to do after a 404.
    pub if_missing: &'static str,
    /// Lets the server compress the file, for a consumer that reads gzip too.
    pub accepts_gzip: bool,
}

enum Event {
    Start { final_path: String, total: Option<u64> },
    Bytes(Vec<u8>),
    End,
}

/// A response as it arrives. The socket is on another thread, so waiting for it can be cancelled.
pub struct Body<'a> {
    job: &'a Job<'a>,
    step: &'a str,
    events: Receiver<Result<Event, Error>>,
    final_path: String,
    chunk: Cursor<Vec<u8>>,
    received: u64,
    total: Option<u64>,
    reported: Instant,
    is_complete: bool,
    failure: Option<Error>,
}

/// Hands the response to `consume`, from the start again if the connection breaks.
pub fn get<T>(job: &Job, request: &Request, consume: impl Fn(&mut Body) -> Result<T>) -> Result<T> {
    let server = redact::server(&request.address);
    let mut step = format!("Downloading {} from {server}", request.what);
    let mut pauses = PAUSES.into_iter().enumerate();
    loop {
        job.report(&step, 0, None);
        let mut body = Body::open(job, &step, request.clone());
        let result = body.advance().map_err(Into::into).and_then(|()| consume(&mut body));
        let Some(failure) = body.failure else {
            return result.with_context(|| format!("what {server} sent as {} cannot be read", request.what));
        };
        let Some((attempt, ticks)) = pauses.next().filter(|_| is_transient(&failure)) else {
            return Err(explain(&failure, request, &server));
        };
        step = format!("Downloading {} again (attempt {} of {})", request.what, attempt + 2, PAUSES.len() + 1);
        for _ in 0..ticks {
            job.check_cancel()?;
            thread::sleep(Job::TICK);
        }
    }
}

impl<'a> Body<'a> {
    fn open(job: &'a Job, step: &'a str, request: Request) -> Self {
        let (sender, events) = sync_channel(32);
        thread::spawn(move || sender.send(receive(request, &sender).map(|()| Event::End)));
        Self {
            job,
            step,
            events,
            final_path: String::new(),
            chunk: Cursor::default(),
            received: 0,
            total: None,
            reported: Instant::now(),
            is_complete: false,
            failure: None,
        }
    }

    /// The path of the address that the last redirect led to.
    pub fn final_path(&self) -> &str {
        &self.final_path
    }

    /// Waits for the next event.
    fn advance(&mut self) -> io::Result<()> {
        let event = loop {
            self.job.check_cancel().map_err(io::Error::other)?;
            match self.events.recv_timeout(Job::TICK) {
                Err(RecvTimeoutError::Timeout) => {}
                event => break event.map_err(io::Error::other)?,
            }
        };
        match event {
            Ok(Event::Start { final_path, total }) => (self.final_path, self.total) = (final_path, total),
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
fn receive(
    Request { mut address, accepts_gzip, .. }: Request,
    events: &SyncSender<Result<Event, Error>>,
) -> Result<(), Error> {
    let login = take_login(&mut address);
    let mut request = agent(address.scheme() == "https").get(address.as_str());
    if accepts_gzip {
        request = request.header("Accept-Encoding", "gzip");
    }
    if let Some(login) = login {
        request = request.header("Authorization", format!("Basic {}", BASE64_STANDARD.encode(login)));
    }
    let response = request.call()?;
    let final_path = response.get_uri().path().to_owned();
    let mut event = Event::Start { final_path, total: response.body().content_length() };
    let mut reader = response.into_body().into_reader();
    while events.send(Ok(event)).is_ok() {
        let mut bytes = vec![0; 1 << 16];
        match reader.read(&mut bytes)? {
            0 => break,
            length => bytes.truncate(length),
        }
        event = Event::Bytes(bytes);
    }
    Ok(())
}

/// Moves `user:password` out of the address, so that no error or redirect can repeat it.
fn take_login(address: &mut Url) -> Option<String> {
    let login = format!("{}:{}", address.username(), address.password().unwrap_or_default());
    address.set_username("").and(address.set_password(None)).ok()?;
    let as_form_field = login.replace('+', "%2B").replace('&', "%26");
    let (login, _) = url::form_urlencoded::parse(as_form_field.as_bytes()).next()?;
    (login != ":").then(|| login.into_owned())
}

/// Proxies come from the usual variables, and certificates from the system.
#[expect(deprecated, reason = "ring lacks post-quantum key exchange, but builds everywhere with only a C compiler")]
fn agent(https_only: bool) -> Agent {
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
    Agent::config_builder()
        .tls_config(tls.build())
        .https_only(https_only)
        .user_agent(concat!("azx/", env!("CARGO_PKG_VERSION")))
        .timeout_resolve(Some(CONNECT_TIMEOUT))
        .timeout_connect(Some(CONNECT_TIMEOUT))
        .timeout_per_read(Some(SILENCE_TIMEOUT))
        .timeout_per_write(Some(SILENCE_TIMEOUT))
        .build()
        .new_agent()
}

fn tls_problem(failure: &Error) -> Option<&rustls::Error> {
    match failure {
        Error::Rustls(problem) => Some(problem),
        Error::Io(error) => error.get_ref()?.downcast_ref(),
        _ => None,
    }
}

fn is_transient(failure: &Error) -> bool {
    match failure {
        Error::StatusCode(status) => matches!(status, 408 | 429 | 500..),
        Error::Io(_) => tls_problem(failure).is_none(),
        Error::Timeout(_) | Error::ConnectionFailed | Error::HostNotFound | Error::Protocol(_) => true,
        _ => false,
    }
}

fn explain(failure: &Error, request: &Request, server: &str) -> anyhow::Error {
    let Request { variable, what, if_missing, .. } = request;
    let cause = redact::text(&failure.to_string());
    let cause = cause.trim_start_matches("io: ");
    if let Some(problem) = tls_problem(failure) {
        return anyhow!(
            "the connection to {server} is not trusted ({problem}); if your network has its own certificate \
             authority, add it to the system's certificates or set SSL_CERT_FILE"
        );
    }
    match failure {
        Error::StatusCode(404 | 410) => anyhow!("{server} does not have {what} (HTTP 404); {if_missing}"),
        Error::StatusCode(status @ (401 | 403)) => {
            anyhow!("{server} refused the login (HTTP {status}); check the credentials in {variable}")
        }
        Error::StatusCode(407) | Error::ConnectProxyFailed(_) if cause.contains("407") => {
            anyhow!("the proxy refused the login (HTTP 407); check the credentials in HTTPS_PROXY")
        }
        Error::StatusCode(status) => anyhow!("{server} answered with HTTP {status}; try again later"),
        Error::RequireHttpsOnly(_) => anyhow!("{server} redirected to plain HTTP, which azx does not follow"),
        _ => anyhow!(
            "cannot reach {server} ({cause}); check the network and HTTPS_PROXY, or fetch on another machine and \
             bring the result with `azx export` and `azx import`"
        ),
    }
}
