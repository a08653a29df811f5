//! `canju serve`.

use std::io::{self, Write};
use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};

use canju_report::to_json;
use canju_tables::Metric;
use canju_tables::remedy::first_table;
use serde::Serialize;

use super::args::{BudgetArgs, RulesArg};
use super::common::{Common, Status};
use super::output::remark;
use super::selection::{USUAL_MAX_POSITIONS, parse_count};
use crate::serve;

pub const USUAL_PORT: u16 = 8640;

#[derive(clap::Args)]
pub struct Args {
    /// The port to listen on; 0 takes any that is free
    #[arg(long, default_value_t = USUAL_PORT, value_name = "N")]
    port: u16,
    /// The address to listen on; 0.0.0.0 lets other machines in
    #[arg(long, default_value = "127.0.0.1", value_name = "ADDRESS", value_parser = parse_host)]
    host: IpAddr,
    /// Another name under which the board page is reached, as through a proxy
    #[arg(long = "name", value_name = "NAME", value_parser = parse_name)]
    names: Vec<String>,
    /// Open the board page in a browser
    #[arg(long)]
    open: bool,
    /// Let the board page have missing tables built
    #[arg(long)]
    generate: bool,
    /// With --generate, build no table of more positions than this [default: 300M]
    #[arg(long, value_name = "N", value_parser = parse_count, requires = "generate")]
    max_positions: Option<u64>,
    #[command(flatten)]
    budget: BudgetArgs,
    #[command(flatten)]
    rules: RulesArg,
}

fn parse_host(text: &str) -> Result<IpAddr, &'static str> {
    match text {
        "localhost" => Ok(Ipv4Addr::LOCALHOST.into()),
        _ => text.parse().map_err(|_| "write an IP address, such as 127.0.0.1, 0.0.0.0 or ::1"),
    }
}

fn parse_name(text: &str) -> Result<String, &'static str> {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "-._".contains(letter);
    match !text.is_empty() && text.chars().all(is_plain) {
        true => Ok(text.to_owned()),
        false => Err("write a host's name alone, such as tables.example.org, with no port"),
    }
}

#[derive(Serialize)]
struct ServeJson {
    url: String,
    tables: usize,
}

fn open_in_browser(mut address: SocketAddr) {
    if address.ip().is_unspecified() {
        address.set_ip(Ipv4Addr::LOCALHOST.into());
    }
    // Some launchers return only when the browser is closed.
    std::thread::spawn(move || {
        if let Err(error) = open::that(format!("http://{address}/")) {
            remark(format_args!(
                "cannot start a browser ({error}): open http://{address}/ yourself"
            ));
        }
    });
}

pub fn run(common: &Common, args: Args) -> Status {
    let dir = common.dir()?;
    let tablebase = args.budget.limit(common.tables(&args.rules)?);
    let tables = tablebase.materials()?.len();
    if args.generate && dir.is_file() {
        return Err("a pack cannot be added to: give --generate a folder with --dir".into());
    }
    let max_positions = args.max_positions.unwrap_or(USUAL_MAX_POSITIONS);
    let builder = args.generate.then(|| serve::Builder::new(max_positions, args.budget.get()));
    let wanted = SocketAddr::new(args.host, args.port);
    let listener = TcpListener::bind(wanted).map_err(|error| {
        format!("cannot listen on {wanted}: {error}; choose another with --port or --host")
    })?;
    let url = format!("http://{}/", listener.local_addr()?);

    // Serving goes on whether or not anyone reads these lines.
    remark(match tables {
        0 if !args.generate => {
            format!("{} has no tables: {}", dir.display(), first_table(&tablebase, Metric::Dtm))
        }
        _ => format!("Tables in {}: {tables}. Stop with Ctrl-C.", common.dirs_in_words()?),
    });
    if args.open {
        open_in_browser(listener.local_addr()?);
    }
    let _ = if common.json {
        writeln!(io::stdout(), "{}", to_json(&ServeJson { url, tables }))
    } else {
        writeln!(io::stdout(), "Board page:  {url}\nchessdb API: {url}chessdb.php")
    };
    match serve::run(listener, tablebase, serve::Door(args.names), builder)? {}
}
