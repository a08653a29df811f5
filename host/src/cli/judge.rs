//! `canju judge`.

use std::process::ExitCode;

use super::args::RanksArg;
use super::common::{Common, Status};
use super::output::print;
use crate::json::to_json;
use crate::xiangqi::notation::parse_game_with;
use crate::xiangqi::report::{VerdictJson, verdict_reason};

#[derive(clap::Args)]
pub struct Args {
    /// A position and the moves from it: "FEN moves h2e2 h9g7 ..."
    #[arg(required = true, value_name = "GAME")]
    game: Vec<String>,
    #[command(flatten)]
    ranks: RanksArg,
}

pub fn run(common: &Common, args: Args) -> Status {
    let repetition = parse_game_with(&args.game.join(" "), args.ranks.get())?.repetition();
    let reason = verdict_reason(repetition);
    print(match repetition {
        _ if common.json => to_json(&VerdictJson::new(repetition)) + "\n",
        None => format!("No repetition: {reason}.\n"),
        Some(cycle) => format!(
            "{}: {reason}.\nThe position has occurred {} times; this is the verdict if the last {} \
             plies go on for ever.\n",
            cycle.winner().map_or("Draw".to_owned(), |winner| format!("{winner} wins")),
            cycle.occurrences(),
            cycle.plies()
        ),
    })?;
    Ok(ExitCode::SUCCESS)
}
