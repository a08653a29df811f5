//! The conversation on one serial port.

use core::fmt;

use embedded_io::{Read, Write, WriteFmtError};

use crate::board::Report;
use crate::library::Memory;
use crate::line::{Line, Received};
use crate::medium::Medium;
use crate::reply::Refusal;
use crate::request::Request;
use crate::session::{Meter, Session};

/// What a byte led to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Flow {
    /// Nothing yet.
    Waiting,
    /// It ended a line, which has been answered.
    Answered,
    /// It ended the request `quit`. The session has forgotten its game.
    Quit,
}

/// One port's side of a [`Session`].
#[derive(Default)]
pub struct Terminal {
    line: Line,
    is_watching: bool,
    /// The greetings since the last request. Linux echoes them, until the program that has opened
    /// the port sets it up.
    greetings: u8,
}

fn say<W: Write>(port: &mut W, line: fmt::Arguments<'_>) -> Result<(), W::Error> {
    match port.write_fmt(format_args!("{line}\n")) {
        Err(WriteFmtError::Other(error)) => Err(error),
        _ => port.flush(),
    }
}

impl Terminal {
    /// Forgets any half line, and says `ready`.
    pub fn greet<W: Write>(&mut self, port: &mut W) -> Result<(), W::Error> {
        *self = Self { greetings: self.greetings.saturating_add(1), ..Self::default() };
        // In one write, so that a terminal echoes all of it or none.
        port.write_all(b"ready\n")?;
        port.flush()
    }

    /// Ends the reports that `watch` has asked for.
    pub fn stop_watching(&mut self) {
        self.is_watching = false;
    }

    /// Takes what has come from the port, and answers there if that ends a line.
    #[inline(never)]
    pub fn receive<W: Write>(
        &mut self,
        received: Received,
        session: &mut Session<'_>,
        port: &mut W,
    ) -> Result<Flow, W::Error> {
        let Some(line) = self.line.add(received) else { return Ok(Flow::Waiting) };
        if self.greetings > 0 && line == Ok("ready") {
            self.greetings -= 1;
            return Ok(Flow::Waiting);
        }
        self.greetings = 0;
        let request = line.map_err(Refusal::Line).and_then(Request::parse);
        match &request {
            Ok(Request::Quit) => {
                session.start_afresh();
                return Ok(Flow::Quit);
            }
            Ok(request) => {
                if let Request::Watch(is_on) = *request {
                    self.is_watching = is_on;
                }
                match &session.answer(request) {
                    Ok(reply) => say(port, format_args!("{}", session.said(reply)))?,
                    Err(refusal) => say(port, format_args!("error {refusal}"))?,
                }
            }
            Err(refusal) => say(port, format_args!("error {refusal}"))?,
        }
        Ok(Flow::Answered)
    }

    /// Passes on what has happened on the board, if this port has asked to `watch`.
    pub fn report<W: Write>(
        &self,
        report: &Report,
        session: &Session<'_>,
        port: &mut W,
    ) -> Result<(), W::Error> {
        let mut lines = report.replies().filter(|_| self.is_watching);
        lines.try_for_each(|reply| say(port, format_args!("board {}", session.said(reply))))
    }
}

/// Says `ready`, then answers each line until `quit`, the end of input, or a failure to write.
pub fn serve<P: Read + Write>(
    port: &mut P,
    medium: &mut dyn Medium,
    memory: &mut Memory,
    meter: &mut dyn Meter,
) -> Result<(), P::Error> {
    let mut session = Session::new(medium, memory, meter);
    let mut terminal = Terminal::default();
    terminal.greet(port)?;
    loop {
        let mut byte = [0];
        let received = match port.read(&mut byte) {
            // The last line needs no ending.
            Ok(0) => return terminal.receive(Received::Byte(b'\n'), &mut session, port).map(drop),
            Ok(_) => Received::Byte(byte[0]),
            Err(_) => Received::Damage,
        };
        if terminal.receive(received, &mut session, port)? == Flow::Quit {
            return Ok(());
        }
    }
}
