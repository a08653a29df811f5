//! `canju serve` as a child process, and a client that shows the bytes as they are.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::path::Path;
use std::process::{Child, Stdio};
use std::time::Duration;

use serde_json::Value;

/// A server on a free loopback port. It stops when this is dropped.
pub struct Server {
    child: Child,
    /// Where it says that it listens.
    pub address: SocketAddr,
}

impl Server {
    /// Serves the tables in `dir`.
    pub fn start(dir: &Path) -> Self {
        Self::start_with(dir, &[])
    }

    /// The same, with more flags.
    pub fn start_with(dir: &Path, flags: &[&str]) -> Self {
        let mut command = crate::tables::command(dir);
        command.args(["serve", "--port", "0", "--json"]).args(flags);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut line).unwrap();
        let announced: Value = serde_json::from_str(&line).expect("the server starts");
        let url = announced["url"].as_str().unwrap();
        Self { child, address: url["http://".len()..url.len() - 1].parse().unwrap() }
    }

    /// The process's id.
    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// Opens a connection, on which no wait lasts over a minute.
    pub fn connect(&self) -> Connection {
        let stream = TcpStream::connect(self.address).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        stream.set_nodelay(true).unwrap();
        Connection(BufReader::new(stream))
    }

    /// One GET on a connection of its own.
    pub fn get(&self, target: &str) -> Reply {
        self.connect().get(target)
    }

    /// Stops the server and gives what it wrote to standard error.
    pub fn stop(mut self) -> String {
        self.child.kill().unwrap();
        io::read_to_string(self.child.stderr.take().unwrap()).unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// A response.
pub struct Reply {
    /// The status code.
    pub status: u16,
    /// The header lines, in lower case.
    pub headers: String,
    /// The body.
    pub body: String,
}

impl Reply {
    /// The body as JSON.
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap_or_else(|_| panic!("not JSON: {:?}", self.body))
    }
}

/// One connection to the server.
pub struct Connection(BufReader<TcpStream>);

impl Connection {
    /// Sends these bytes as they are.
    pub fn send(&mut self, bytes: impl AsRef<[u8]>) -> io::Result<()> {
        self.0.get_mut().write_all(bytes.as_ref())
    }

    /// The next response, or `None` if the server closes the connection instead.
    pub fn receive(&mut self) -> Option<Reply> {
        let mut head = String::new();
        while !head.ends_with("\r\n\r\n") {
            match self.0.read_line(&mut head) {
                Ok(0) => return None,
                Ok(_) => {}
                Err(error) => {
                    let waited = [io::ErrorKind::WouldBlock, io::ErrorKind::TimedOut];
                    assert!(!waited.contains(&error.kind()), "neither a reply nor a close");
                    return None;
                }
            }
        }
        let status = head[9..12].parse().unwrap();
        let headers = head.to_lowercase();
        let length = headers.lines().find_map(|line| line.strip_prefix("content-length: "));
        let mut body = vec![0; length.map_or(0, |length| length.parse().unwrap())];
        self.0.read_exact(&mut body).unwrap();
        Some(Reply { status, headers, body: String::from_utf8(body).unwrap() })
    }

    /// Sends a GET, with any spaces in `target` encoded, and reads its response. Under `/page/` it
    /// asks as the page does.
    pub fn get(&mut self, target: &str) -> Reply {
        let target = target.replace(' ', "%20");
        let page = if target.starts_with("/page/") { "X-Canju-Page: 1\r\n" } else { "" };
        self.send(format!("GET {target} HTTP/1.1\r\nHost: localhost\r\n{page}\r\n")).unwrap();
        self.receive().expect("a reply")
    }

    /// Sends a form by POST and reads its response.
    pub fn post(&mut self, target: &str, form: &str) -> Reply {
        let kind = "Content-Type: application/x-www-form-urlencoded";
        let head = format!("Host: localhost\r\n{kind}\r\nContent-Length: {}", form.len());
        self.send(format!("POST {target} HTTP/1.1\r\n{head}\r\n\r\n{form}")).unwrap();
        self.receive().expect("a reply")
    }
}
