//! Replays what release 0.1.0 answered, from the transcripts in `tests/release-0.1.0`.
//!
//! docs/compatibility.md says what is promised. A transcript is a list of steps:
//!
//! | line | holds |
//! |---|---|
//! | `$ REQUEST` | `canju ARGUMENTS`, `canju-engine`, `GET TARGET`, `POST TARGET` or `serial PACK` |
//! | `< TEXT` | a line of input, or the form to post |
//! | `+ WORD...` | the arguments that CHANGELOG.md's upgrade step adds. The release does not get them |
//! | `= FILE` | a file that the command writes, and whose bytes are promised |
//! | `~ WORD...` | a [`Step::option`], or JSON fields whose values may change but not their types |
//! | `> TEXT` | a line of the release's reply. Only `tests/release-0.1.0/record` writes these |

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use canju_firmware::Flash;
use canju_tests::server::Server;
use canju_tests::{device, tables};
use serde_json::Value;
use sha2::{Digest, Sha256};
use tempfile::TempDir;

/// JSON fields that hold sentences for people, which may be reworded.
const SENTENCES: [&str; 4] = ["error", "notes", "reason", "warning"];

#[test]
fn commands() {
    replay("commands.txt");
}

#[test]
fn bearoff_commands() {
    replay("bearoff.txt");
}

#[test]
fn files() {
    replay("files.txt");
}

#[test]
fn routes() {
    replay("routes.txt");
}

#[test]
fn engine_protocols() {
    replay("engine.txt");
}

#[test]
fn serial_protocol() {
    replay("serial.txt");
}

#[test]
fn only_new_fields_and_engine_options_may_differ() {
    let differs = |released: &str, now: &str| {
        difference(&Vec::from_iter(released.lines()), &Vec::from_iter(now.lines())).is_some()
    };
    let released = r#"{"a":null,"b":[{"c":1}]}"#;
    assert!(!differs(released, r#"{"new":0,"b":[{"c":1,"new":0}],"a":null}"#));
    assert!(differs(released, r#"{"b":[{"c":1}]}"#));
    assert!(differs(released, r#"{"a":null,"b":[{"c":2}]}"#));
    assert!(differs(released, r#"{"a":null,"b":[{"c":1},{"c":1}]}"#));
    assert!(differs(released, "text"));

    let released = "option name Hash\nuciok";
    assert!(!differs(released, "option name New\noption name Hash\noption name Last\nuciok"));
    assert!(differs(released, "option name New\nuciok"));
    assert!(differs(released, "option name Hash"));
    assert!(differs(released, "option name Hash\nuciok\nuciok"));
}

/// Runs a transcript's steps in order, and compares their replies or else records them.
fn replay(name: &str) {
    let path = in_tests("release-0.1.0").join(name);
    let transcript = fs::read_to_string(&path).unwrap();
    let steps: Vec<Step> = transcript.trim_end().split("\n\n").map(Step).collect();
    let mut desk = Desk::new();

    if is_recording() {
        let version = tables::command(Path::new(".")).arg("--version").output().unwrap().stdout;
        assert_eq!(version, b"canju 0.1.0\n", "only the release may record");
        let recorded: Vec<_> = steps.iter().map(|step| step.with_reply(&desk.run(step))).collect();
        return fs::write(path, recorded.join("\n")).unwrap();
    }
    let mut breaks = String::new();
    for step in &steps {
        let now = desk.run(step);
        let now: Vec<_> = now.iter().map(String::as_str).collect();
        if let Some(difference) = difference(&step.marked('>'), &now) {
            breaks += &format!("\n$ {}\n  {difference}\n", step.request());
        }
    }
    assert!(breaks.is_empty(), "{name} no longer replays:\n{breaks}");
}

fn is_recording() -> bool {
    std::env::var_os("CANJU_RECORD").is_some()
}

fn in_tests(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name)
}

/// One paragraph of a transcript.
struct Step<'a>(&'a str);

impl Step<'_> {
    /// The lines that start with `mark`, without it.
    fn marked(&self, mark: char) -> Vec<&str> {
        let lines = self.0.lines().filter_map(|line| line.strip_prefix(mark));
        lines.map(|line| line.strip_prefix(' ').unwrap_or(line)).collect()
    }

    fn request(&self) -> &str {
        let [request] = self.marked('$')[..] else { panic!("not one request:\n{}", self.0) };
        request
    }

    /// The request's words. Double quotes keep a word together.
    fn words(&self) -> Vec<&str> {
        let mut words = Vec::new();
        for (number, piece) in self.request().split('"').enumerate() {
            if number % 2 == 0 { words.extend(piece.split_whitespace()) } else { words.push(piece) }
        }
        let upgrade = self.marked('+').into_iter().filter(|_| !is_recording());
        words.extend(upgrade.flat_map(str::split_whitespace));
        words
    }

    fn input(&self) -> String {
        self.marked('<').iter().map(|line| format!("{line}\n")).collect()
    }

    /// Whether a `~` line has this word. These say how to read the output:
    ///
    /// - `for-people`: there must be some, but its text is free.
    /// - `flags`: it is a help text, of which only the long flags count.
    /// - `columns`: it is tab-separated under a line of names, and is compared as JSON is.
    /// - `any-order`: it is one object for each material, in any order.
    /// - `any-move-order`: it is chessdb's list of equal moves, in any order.
    /// - `engine`: it is UCI or UCCI.
    fn option(&self, word: &str) -> bool {
        self.marked('~').iter().any(|line| line.split(' ').any(|given| given == word))
    }

    fn with_reply(&self, reply: &[String]) -> String {
        let kept = self.0.lines().filter(|line| !line.starts_with('>')).map(str::to_owned);
        let reply = reply.iter().map(|line| format!("> {line}").trim_end().to_owned());
        kept.chain(reply).map(|line| line + "\n").collect()
    }

    /// The promised part of an output, line by line.
    fn promised(&self, output: &str) -> Vec<String> {
        if self.option("for-people") {
            return vec![if output.is_empty() { "<nothing>" } else { "<text>" }.into()];
        } else if self.option("engine") {
            return output.lines().filter_map(promised_by_engine).collect();
        } else if self.option("any-move-order") {
            let (list, end) = output.split_at(output.find("<NUL>").unwrap_or(output.len()));
            let mut moves = Vec::from_iter(list.split('|'));
            moves.sort_unstable();
            return vec![moves.join("|") + end];
        } else if self.option("flags") {
            let words = output.split(|c: char| !c.is_ascii_alphanumeric() && c != '-');
            let flags = words.filter(|word| word.starts_with("--"));
            return vec![Value::from_iter(flags.map(|flag| (flag, true))).to_string()];
        }
        let mut lines: Vec<String> = output.lines().map(|line| line.trim_end().into()).collect();
        if self.option("columns") {
            let mut rows = output.lines().map(|line| line.split('\t'));
            let names = rows.next().into_iter().flatten();
            lines = rows.map(|row| Value::from_iter(names.clone().zip(row)).to_string()).collect();
        }
        if self.option("any-order") {
            lines.sort_by_key(|line| object(line).map(|object| object["material"].to_string()));
        }
        for line in &mut lines {
            if let Some(mut object) = object(line) {
                self.blank_free_values(&mut object);
                *line = object.to_string();
            }
        }
        lines
    }

    /// Puts its type in the place of each value that may change.
    fn blank_free_values(&self, value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(|item| self.blank_free_values(item)),
            Value::Object(fields) => {
                for (name, value) in fields {
                    let free = SENTENCES.contains(&name.as_str()) || self.option(name);
                    match value {
                        Value::String(_) if free => *value = "<string>".into(),
                        Value::Number(_) if free => *value = "<number>".into(),
                        Value::Array(_) if free => *value = "<array>".into(),
                        _ => self.blank_free_values(value),
                    }
                }
            }
            _ => {}
        }
    }
}

/// A line with the word after each of `names` blanked.
fn blank_after(names: &[&str], line: &str) -> String {
    let before = std::iter::once("").chain(line.split(' '));
    let words = before.zip(line.split(' '));
    let words = words.map(|(before, word)| if names.contains(&before) { "_" } else { word });
    Vec::from_iter(words).join(" ")
}

/// Remarks, timings and the version are free.
fn promised_by_engine(line: &str) -> Option<String> {
    let remark = line.starts_with("info string ") || line.starts_with("info message ");
    (!remark).then(|| blank_after(&["time", "nps", "canju", "version"], line))
}

/// Costs, the version and the wording of a cause are free, but for the cause that the manual quotes.
fn promised_by_firmware(line: &str) -> String {
    match line.split_once(' ') {
        Some((word @ ("error" | "unchecked"), cause)) if !cause.starts_with("missing table ") => {
            format!("{word} _")
        }
        _ => blank_after(&["canju", "reads", "instructions", "stack"], line),
    }
}

/// A folder to work in. It has copies of the release's files in `version-1` and `files`, and the
/// command's own tables go to `tables`.
struct Desk {
    server: Option<Server>,
    dir: TempDir,
}

impl Desk {
    fn new() -> Self {
        // Beside the program, so that it can be linked here under another name.
        let dir = TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        for original in ["version-1", "release-0.1.0/files"].map(in_tests) {
            let copy = dir.path().join(original.file_name().unwrap());
            fs::create_dir(&copy).unwrap();
            for (name, bytes) in tables::files(&original) {
                fs::write(copy.join(name), bytes).unwrap();
            }
        }
        Self { server: None, dir }
    }

    fn run(&mut self, step: &Step) -> Vec<String> {
        let mut canju = tables::command(Path::new("tables"));
        match step.words()[..] {
            ["canju", ref arguments @ ..] => self.command(canju.args(arguments), step),
            [name @ "canju-engine"] => {
                let link =
                    self.dir.path().join(name).with_extension(std::env::consts::EXE_EXTENSION);
                fs::hard_link(canju.get_program(), &link).unwrap();
                self.command(Command::new(link).env("CANJU_DIR", "version-1"), step)
            }
            [method @ ("GET" | "POST"), target] => self.route(method, target, step),
            ["serial", pack] => self.serial(pack, step),
            _ => panic!("unknown request: {}", step.request()),
        }
    }

    fn command(&self, command: &mut Command, step: &Step) -> Vec<String> {
        let dir = self.dir.path();
        fs::write(dir.join("input"), step.input()).unwrap();
        let input = File::open(dir.join("input")).unwrap();
        let output = command.current_dir(dir).stdin(input).output().unwrap();
        // The test harness shows this only after a failure.
        eprint!("$ {}\n{}", step.request(), String::from_utf8_lossy(&output.stderr));

        let mut reply = vec![format!("exit {}", output.status.code().unwrap_or(-1))];
        let printed = String::from_utf8_lossy(&output.stdout);
        reply.extend(step.promised(&printed.replace(&format!("{}/", dir.display()), "")));
        for name in step.marked('=') {
            let hash = fs::read(dir.join(name)).map(|bytes| format!("{:x}", Sha256::digest(bytes)));
            reply.push(format!("{name} has SHA-256 {}", hash.expect(name)));
        }
        reply
    }

    fn route(&mut self, method: &str, target: &str, step: &Step) -> Vec<String> {
        let tables = self.dir.path().join("version-1");
        let mut connection = self.server.get_or_insert_with(|| Server::start(&tables)).connect();
        let response = match method {
            "GET" => connection.get(target),
            _ => connection.post(target, step.input().trim_end()),
        };
        let mut reply = vec![format!("status {}", response.status)];
        for name in ["content-type:", "access-control-allow-origin:"] {
            reply.extend(response.headers.lines().filter(|h| h.starts_with(name)).map(Into::into));
        }
        reply.extend(step.promised(&response.body.replace('\0', "<NUL>")));
        reply
    }

    fn serial(&self, pack: &str, step: &Step) -> Vec<String> {
        let pack = fs::read(self.dir.path().join(pack)).unwrap();
        let replies = device::serve(&mut Flash::new(&pack), step.input().bytes().map(Ok));
        replies.iter().map(|line| promised_by_firmware(line)).collect()
    }
}

fn object(line: &str) -> Option<Value> {
    serde_json::from_str(line).ok().filter(Value::is_object)
}

/// The first way in which a reply breaks with the released one.
fn difference(released: &[&str], now: &[&str]) -> Option<String> {
    let is_new_option = |line: &str| line.starts_with("option ") && !released.contains(&line);
    let mut now = now.iter().filter(|line| !is_new_option(line));
    for released in released {
        let Some(now) = now.next() else { return Some(format!("this line has gone: {released}")) };
        let difference = match (object(released), object(now)) {
            (Some(released), Some(now)) => lost_field("", &released, &now),
            _ => (released != now).then(|| format!("was: {released}\n  now: {now}")),
        };
        if difference.is_some() {
            return difference;
        }
    }
    now.next().map(|line| format!("this line is new: {line}"))
}

/// The first released field, at any depth, that has gone or has another value.
fn lost_field(path: &str, released: &Value, now: &Value) -> Option<String> {
    match (released, now) {
        (Value::Object(released), Value::Object(now)) => {
            released.iter().find_map(|(name, released)| match now.get(name) {
                Some(now) => lost_field(&format!("{path}.{name}"), released, now),
                None => Some(format!("{path}.{name} has gone")),
            })
        }
        (Value::Array(released), Value::Array(now)) if released.len() == now.len() => {
            let mut pairs = released.iter().zip(now).enumerate();
            pairs.find_map(|(i, (was, now))| lost_field(&format!("{path}[{i}]"), was, now))
        }
        _ => (released != now).then(|| format!("{path} was {released}, and is now {now}")),
    }
}
