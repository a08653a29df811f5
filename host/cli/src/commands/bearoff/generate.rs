//! `canju bearoff generate`.

use std::path::PathBuf;
use std::process::ExitCode;

use canju_report::to_json;
use canju_tables::bearoff::{
    Cube, EXTENSION, Format, Generator, Holds, HypergammonGenerator, Shape, is_bearoff_file,
};
use clap::{Args, Subcommand, ValueEnum};
use indicatif::HumanBytes;
use serde::Serialize;

use super::progress::Progress;
use crate::commands::common::{Common, Failure, Status};
use crate::commands::output::{print, remark};
use crate::commands::target::{Guard, Target};

#[derive(Args)]
pub struct Generate {
    #[command(subcommand)]
    table: Kind,
    /// The file to write [default: one named after the table, in the tables' folder]
    #[arg(long, short, global = true, value_name = "FILE")]
    out: Option<PathBuf>,
    /// [default: gnubg for a file named *.bd and with --uncompressed or --normal, else canju]
    #[arg(long, global = true, value_enum, ignore_case = true)]
    format: Option<FormatName>,
    /// Store every number, as `makebearoff -c` does (gnubg's format only)
    #[arg(long, global = true)]
    uncompressed: bool,
    /// The threads to use [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    threads: Option<u16>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum FormatName {
    /// Byte for byte what GNU Backgammon's makebearoff writes
    Gnubg,
    /// Smaller and checksummed; `pack` and the firmware take it
    Canju,
}

#[derive(Subcommand)]
enum Kind {
    /// Rolls to bear off and to save the gammon, for fifteen chequers on the lowest points
    OneSided {
        /// 1 to 13
        #[arg(long, value_name = "P")]
        points: u64,
        #[command(flatten)]
        gammons: Gammons,
        /// Store only means and deviations, as `makebearoff -n` does (gnubg's format only)
        #[arg(long, conflicts_with_all = ["no_gammon", "gammon_only"])]
        normal: bool,
    },
    /// Exact winning chances and cube equities, for every pair of positions
    TwoSided {
        /// 1 to 12
        #[arg(long, value_name = "P")]
        points: u64,
        /// The most that a side has left, 1 to 15
        #[arg(long, alias = "checkers", value_name = "C")]
        chequers: u64,
        /// Store only the winning chance
        #[arg(long)]
        cubeless: bool,
    },
    /// Rolls to leave the winner's home board, for backgammons
    Escape,
    /// As one-sided, for a few chequers anywhere outside and the rest at home
    Stragglers {
        /// The most chequers outside the home board, 1 to 3
        #[arg(long, value_name = "S")]
        count: u64,
        #[command(flatten)]
        gammons: Gammons,
    },
    /// The whole game of backgammon with one, two or three chequers a side, for money
    Hypergammon {
        /// 1 to 3
        #[arg(long, alias = "checkers", value_name = "N")]
        chequers: u64,
    },
}

/// What is to be built.
enum Job {
    Race(Shape),
    Hypergammon(HypergammonGenerator),
}

#[derive(Args)]
#[group(multiple = false)]
struct Gammons {
    /// Leave out the rolls to save the gammon
    #[arg(long)]
    no_gammon: bool,
    /// Store only the rolls to save the gammon
    #[arg(long)]
    gammon_only: bool,
}

impl Gammons {
    fn holds(&self) -> Holds {
        match (self.no_gammon, self.gammon_only) {
            (true, _) => Holds::Bearoff,
            (_, true) => Holds::Gammon,
            _ => Holds::Both,
        }
    }
}

#[derive(Serialize)]
struct GenerateJson {
    table: String,
    format: String,
    file: String,
    bytes: u64,
}

impl Generate {
    fn job(&self) -> Result<Job, Failure> {
        // A size that is far too large gets the same answer as one that is just too large.
        let size = |number: &u64| u8::try_from(*number).unwrap_or(u8::MAX);
        let shape = match &self.table {
            Kind::OneSided { points, gammons, .. } => {
                Shape::one_sided(size(points), gammons.holds())
            }
            Kind::TwoSided { points, chequers, cubeless } => {
                let cube = if *cubeless { Cube::Cubeless } else { Cube::Cubeful };
                Shape::two_sided(size(points), size(chequers), cube)
            }
            Kind::Escape => Ok(Shape::ESCAPE),
            Kind::Stragglers { count, gammons } => Shape::stragglers(size(count), gammons.holds()),
            Kind::Hypergammon { chequers } => {
                return Ok(Job::Hypergammon(HypergammonGenerator::new(size(chequers))?));
            }
        };
        Ok(Job::Race(shape?))
    }

    fn format(&self) -> Result<Format, &'static str> {
        let normal = matches!(self.table, Kind::OneSided { normal: true, .. });
        let extension = self.out.as_ref().and_then(|out| out.extension());
        let gnubg_name = extension.is_some_and(|extension| extension.eq_ignore_ascii_case("bd"));
        match self.format {
            Some(FormatName::Canju) if normal || self.uncompressed => {
                Err("--normal and --uncompressed are forms of gnubg's format: use --format gnubg")
            }
            _ if normal => Ok(Format::GnubgNormal),
            _ if self.uncompressed && matches!(self.table, Kind::Hypergammon { .. }) => {
                Ok(Format::Gnubg)
            }
            _ if self.uncompressed => Ok(Format::GnubgUncompressed),
            Some(FormatName::Gnubg) => Ok(Format::Gnubg),
            None if gnubg_name => Ok(Format::Gnubg),
            _ => Ok(Format::Canju),
        }
    }

    pub fn run(self, common: &Common) -> Status {
        let job = self.job()?;
        let format = match self.format() {
            Ok(format) => format,
            Err(reason) => {
                remark(format_args!("error: {reason}"));
                return Ok(ExitCode::from(2));
            }
        };
        let (name, file_name) = match (&job, format) {
            (Job::Hypergammon(generator), _) => {
                (generator.name(), generator.format(format).file_name())
            }
            (Job::Race(shape), Format::Canju) => {
                (shape.to_string(), format!("{shape}.{EXTENSION}"))
            }
            (Job::Race(shape), Format::GnubgNormal) => {
                (shape.to_string(), format!("{shape}-normal.bd"))
            }
            (Job::Race(shape), _) => (shape.to_string(), format!("{shape}.bd")),
        };
        let path = match self.out {
            Some(path) => {
                let guard = Guard::new(common).renewing(|path| is_bearoff_file(path));
                match guard.tables(&common.dir().unwrap_or_default()).target(&path)? {
                    Target::StandardOutput => {
                        return Err("a table cannot go to standard output: name a file".into());
                    }
                    _ => path,
                }
            }
            None => common.dir()?.join(file_name),
        };
        let progress = Progress::new(name.clone());
        let (threads, show) =
            (self.threads.unwrap_or(0).into(), |done, total| progress.show(done, total));
        let written = match job {
            Job::Race(shape) => Generator::new(shape)
                .format(format)
                .threads(threads)
                .write_with_progress(&path, show),
            Job::Hypergammon(generator) => {
                generator.format(format).threads(threads).write_with_progress(&path, show)
            }
        };
        drop(progress);
        written?;

        let bytes = path.metadata()?.len();
        let file = path.display().to_string();
        let line = if common.json {
            let format = format.to_string();
            to_json(&GenerateJson { table: name, format, file, bytes })
        } else {
            format!("{name} ({format}): {} in {file}", HumanBytes(bytes))
        };
        print(line + "\n")?;
        Ok(ExitCode::SUCCESS)
    }
}
