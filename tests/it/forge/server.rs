//! A small HTTP server on loopback that records what it is asked.

use std::collections::HashMap;
use std::io::{Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

#[derive(Clone, Debug)]
pub struct Request {
    pub method: String,
    pub path: String,
    pub query: HashMap<String, String>,
    /// By lower-case name.
    pub headers: HashMap<String, String>,
    /// `Null` if there is none.
    pub body: Value,
}

impl Request {
    pub fn is_write(&self) -> bool {
        self.method != "GET" && !self.path.ends_with("/graphql")
    }
}

#[derive(Clone, Debug)]
pub struct Response {
    pub status: u16,
    pub headers: Vec<(&'static str, String)>,
    /// `Null` for none.
    pub body: Value,
}

impl Response {
    pub fn new(status: u16, body: Value) -> Self {
        Self { status, headers: Vec::new(), body }
    }

    pub fn error(status: u16, message: &str) -> Self {
        Self::new(status, json!({ "message": message }))
    }

    pub fn with(mut self, name: &'static str, value: impl ToString) -> Self {
        self.headers.push((name, value.to_string()));
        self
    }
}

pub struct Server {
    address: SocketAddr,
    is_tls: bool,
    requests: Arc<Mutex<Vec<Request>>>,
    is_stopped: Arc<AtomicBool>,
}

impl Server {
    /// Serves one request per connection. For `None`, the connection stays open and silent.
    pub fn start(
        tls: Option<Arc<rustls::ServerConfig>>,
        answer: impl Fn(&Request) -> Option<Response> + Send + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self {
            address: listener.local_addr().unwrap(),
            is_tls: tls.is_some(),
            requests: Arc::default(),
            is_stopped: Arc::default(),
        };
        let (requests, is_stopped) = (server.requests.clone(), server.is_stopped.clone());
        std::thread::spawn(move || {
            let mut silent = Vec::new();
            for socket in listener.incoming().take_while(|_| !is_stopped.load(Ordering::SeqCst)).flatten() {
                let mut stream: Box<dyn Stream> = match tls.clone() {
                    Some(tls) => {
                        Box::new(rustls::StreamOwned::new(rustls::ServerConnection::new(tls).unwrap(), socket))
                    }
                    None => Box::new(socket),
                };
                let Some(request) = receive(&mut stream) else { continue };
                requests.lock().unwrap().push(request.clone());
                match answer(&request) {
                    Some(response) => send(&mut stream, &response),
                    None => silent.push(stream),
                }
            }
        });
        server
    }

    pub fn origin(&self) -> String {
        format!("{}://{}", if self.is_tls { "https" } else { "http" }, self.address)
    }

    /// The requests since the last call.
    pub fn take_requests(&self) -> Vec<Request> {
        std::mem::take(&mut self.requests.lock().unwrap())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.is_stopped.store(true, Ordering::SeqCst);
        let _ = TcpStream::connect(self.address);
    }
}

trait Stream: Read + Write {}

impl<T: Read + Write> Stream for T {}

fn receive(stream: &mut impl Read) -> Option<Request> {
    let mut bytes = Vec::new();
    loop {
        let mut chunk = [0; 16384];
        let count = stream.read(&mut chunk).ok().filter(|&count| count > 0)?;
        bytes.extend(&chunk[..count]);
        let mut headers = [httparse::EMPTY_HEADER; 32];
        let mut head = httparse::Request::new(&mut headers);
        let httparse::Status::Complete(start) = head.parse(&bytes).ok()? else { continue };
        let pair =
            |header: &httparse::Header| (header.name.to_lowercase(), String::from_utf8_lossy(header.value).into());
        let headers: HashMap<String, String> = head.headers.iter().map(pair).collect();
        assert!(!headers.contains_key("transfer-encoding"), "some proxies refuse a body of unknown length");
        if bytes.len() - start < headers.get("content-length").map_or(0, |length| length.parse().unwrap()) {
            continue;
        }
        // A proxy is asked for a whole URL.
        let url = url::Url::parse("http://127.0.0.1").unwrap().join(head.path?).unwrap();
        return Some(Request {
            method: head.method?.to_owned(),
            path: url.path().to_owned(),
            query: url.query_pairs().into_owned().collect(),
            headers,
            body: if bytes.len() == start { Value::Null } else { serde_json::from_slice(&bytes[start..]).unwrap() },
        });
    }
}

fn send(stream: &mut impl Write, response: &Response) {
    let body = if response.body.is_null() { String::new() } else { response.body.to_string() };
    let headers: String = response.headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
    let head = format!("HTTP/1.1 {} X\r\nconnection: close\r\ncontent-type: application/json\r\n", response.status);
    let _ = stream.write_all(format!("{head}{headers}content-length: {}\r\n\r\n{body}", body.len()).as_bytes());
    let _ = stream.flush();
}
