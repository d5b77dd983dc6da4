//! The HTTP server under every stand-in for a service. A stand-in writes its own answers, so it can write bad ones.

use std::{
    fmt::Display,
    io::{BufRead, BufReader, Write},
    net::{TcpListener, TcpStream},
    sync::Arc,
    thread,
};

use reqwest::Url;

pub struct Get {
    /// The request line and the headers.
    pub head: Vec<String>,
    pub url: Url,
}

/// Hands each GET to `answer`, on a thread of its own, until the process ends. Gives the server's loopback URL.
pub fn serve(answer: impl Fn(Get, &TcpStream) + Send + Sync + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let answer = Arc::new(answer);
    thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let answer = answer.clone();
            thread::spawn(move || match read(&stream) {
                Some(get) => answer(get, &stream),
                None => respond(&stream, 405, ""),
            });
        }
    });
    url
}

fn read(stream: &TcpStream) -> Option<Get> {
    let lines = BufReader::new(stream).lines().map_while(Result::ok);
    let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    let target = head.first()?.strip_prefix("GET ")?.split(' ').next()?;
    Some(Get { url: Url::parse(&format!("http://server{target}")).ok()?, head })
}

pub fn respond(stream: &TcpStream, status: u16, body: impl Display) {
    respond_raw(stream, status, &format!("\r\n{body}"));
}

/// `rest` is any further headers, the blank line and the body.
pub fn respond_raw(mut stream: &TcpStream, status: u16, rest: &str) {
    // A command that has failed hangs up on its other requests.
    _ = stream.write_all(format!("HTTP/1.1 {status} -\r\nConnection: close\r\n{rest}").as_bytes());
}
