//! A loopback web server that can misbehave.

// Each suite uses its own part of this.
#![allow(dead_code)]

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

pub enum Reply {
    Body(Vec<u8>),
    Status(u16),
    Redirect(String),
    /// A status with this `Retry-After`.
    Later(u16, &'static str),
    /// Sends half of the body, and hangs up.
    Broken(Vec<u8>),
    /// Sends half of the body, and waits for the client to hang up.
    Stalled(Vec<u8>),
    /// Acts as a proxy to this server.
    Tunnel(SocketAddr),
}

pub struct Server {
    pub address: SocketAddr,
    scheme: &'static str,
    requests: Arc<Mutex<Vec<String>>>,
}

impl Server {
    /// `answer` gets the request's head and the number of requests before it.
    pub fn http(answer: impl Fn(&str, usize) -> Reply + Send + Sync + 'static) -> Self {
        Self::start(None, answer)
    }

    /// Also returns its self-signed certificate, as PEM.
    #[expect(deprecated, reason = "ring is the provider that azx is built with")]
    pub fn https(answer: impl Fn(&str, usize) -> Reply + Send + Sync + 'static) -> (Self, String) {
        let made = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
        let key = rustls::pki_types::PrivatePkcs8KeyDer::from(made.signing_key.serialize_der());
        let config = rustls::ServerConfig::builder_with_provider(rustls::crypto::ring::default_provider().into());
        let config = config.with_safe_default_protocol_versions().unwrap().with_no_client_auth();
        let config = config.with_single_cert(vec![made.cert.der().clone()], key.into()).unwrap();
        (Self::start(Some(Arc::new(config)), answer), made.cert.pem())
    }

    fn start(
        tls: Option<Arc<rustls::ServerConfig>>,
        answer: impl Fn(&str, usize) -> Reply + Send + Sync + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let requests = Arc::new(Mutex::new(Vec::new()));
        let scheme = if tls.is_some() { "https" } else { "http" };
        let server = Self { address: listener.local_addr().unwrap(), scheme, requests: Arc::clone(&requests) };
        let log_and_answer = Arc::new(move |head: &str| {
            let mut requests = requests.lock().unwrap();
            requests.push(head.to_owned());
            answer(head, requests.len() - 1)
        });
        thread::spawn(move || {
            for socket in listener.incoming().flatten() {
                let (tls, answer) = (tls.clone(), Arc::clone(&log_and_answer));
                thread::spawn(move || match tls.map(|config| rustls::ServerConnection::new(config).unwrap()) {
                    Some(mut tls) => serve(rustls::Stream::new(&mut tls, &mut &socket), &socket, &*answer),
                    None => serve(&socket, &socket, &*answer),
                });
            }
        });
        server
    }

    pub fn url(&self) -> String {
        format!("{}://{}", self.scheme, self.address)
    }

    pub fn url_with_login(&self, login: &str) -> String {
        format!("{}://{login}@{}", self.scheme, self.address)
    }

    pub fn requests(&self) -> Vec<String> {
        self.requests.lock().unwrap().clone()
    }
}

/// The address of a SOCKS5 proxy that leads every connection to `far`. It wants the login `me:s3cret`.
pub fn socks5_proxy_to(far: SocketAddr) -> SocketAddr {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    let serve = move |mut near: TcpStream| {
        near.read_exact(&mut [0; 4])?;
        near.write_all(&[5, 2])?;
        let mut login = [0; 11];
        near.read_exact(&mut login)?;
        near.write_all(&[1, u8::from(&login != b"\x01\x02me\x06s3cret")])?;
        near.read_exact(&mut [0; 10])?;
        near.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0])?;
        relay(&near, &near, far)
    };
    thread::spawn(move || listener.incoming().flatten().for_each(|near| drop(serve(near))));
    address
}

fn relay(mut stream: impl Read, socket: &TcpStream, far: SocketAddr) -> std::io::Result<()> {
    let mut far = TcpStream::connect(far)?;
    let mut far_reader = far.try_clone()?;
    let mut near_writer = socket.try_clone()?;
    thread::spawn(move || std::io::copy(&mut far_reader, &mut near_writer));
    std::io::copy(&mut stream, &mut far).map(drop)
}

fn serve(mut stream: impl Read + Write, socket: &TcpStream, answer: &dyn Fn(&str) -> Reply) -> std::io::Result<()> {
    let (mut head, mut byte) = (Vec::new(), [0]);
    while !head.ends_with(b"\r\n\r\n") {
        stream.read_exact(&mut byte)?;
        head.extend(byte);
    }
    let reply = answer(&String::from_utf8_lossy(&head));
    let (status, body, sent) = match &reply {
        Reply::Body(body) => (200, &body[..], body.len()),
        Reply::Broken(body) | Reply::Stalled(body) => (200, &body[..], body.len() / 2),
        Reply::Status(status) | Reply::Later(status, _) => (*status, &[][..], 0),
        Reply::Redirect(_) => (302, &[][..], 0),
        Reply::Tunnel(address) => {
            stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
            return relay(stream, socket, *address);
        }
    };
    let extra = match &reply {
        Reply::Redirect(location) => format!("Location: {location}\r\n"),
        Reply::Later(_, pause) => format!("Retry-After: {pause}\r\n"),
        _ => String::new(),
    };
    let headers = format!("Content-Length: {}\r\nContent-Type: text/html\r\nConnection: close\r\n", body.len());
    stream.write_all(format!("HTTP/1.1 {status} Test\r\n{extra}{headers}\r\n").as_bytes())?;
    stream.write_all(&body[..sent])?;
    stream.flush()?;
    if let Reply::Stalled(_) = reply {
        stream.read_exact(&mut byte)?;
    }
    Ok(())
}
