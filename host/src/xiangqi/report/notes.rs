//! An annotation for scripts, for people and as PGN.

use serde::Serialize;

use super::json::{LimitJson, OutcomeJson};
use super::line::plies;
use super::probe::limit_clause;
use crate::json::strings;
use crate::xiangqi::limit::Verdict;
use crate::xiangqi::metric_name;
use crate::xiangqi::notation::Notation;
use crate::xiangqi::records::{OWN_REMARK, Record};
use crate::xiangqi::study::{Annotation, Mark, Note};
use crate::{Color, Value, Wdl};

/// The most better moves that a sentence lists.
const MOST_LISTED: usize = 5;

const RESULTS_ALONE: &str = "where the tables have results alone there are no distances, so only \
    blunders and only moves are marked, and a move that keeps a win need not bring it nearer";

/// A record with what the tables say of it.
pub(crate) struct Annotated<'a> {
    pub record: &'a Record,
    pub annotation: &'a Annotation<Value>,
    pub notation: Notation,
}

/// What `annotate --json` prints for a game.
#[derive(Serialize)]
pub(crate) struct AnnotationJson<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<&'a str>,
    fen: String,
    enters: Option<EntersJson>,
    stated: Option<String>,
    wrong_result: bool,
    notes: Vec<NoteJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    warning: Option<&'static str>,
    missing: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    problems: Vec<String>,
}

#[derive(Serialize)]
struct EntersJson {
    ply: u32,
    fen: String,
    #[serde(flatten)]
    outcome: OutcomeJson,
    metric: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    limit: Option<LimitJson>,
}

#[derive(Serialize)]
struct NoteJson {
    ply: u32,
    fen: String,
    r#move: String,
    mark: String,
    before: String,
    after: String,
    plies_before: Option<u32>,
    plies_after: Option<u32>,
    better: Vec<String>,
    main_line: bool,
}

fn value(outcome: Value) -> String {
    match outcome.plies() {
        Some(distance) => format!("a {} in {}", outcome.wdl(), plies(distance)),
        None => format!("a {}", outcome.wdl()),
    }
}

/// A result for the side to move, in words that name the winner.
fn named(turn: Color, result: Wdl) -> String {
    match result {
        Wdl::Win => format!("a win for {turn}"),
        Wdl::Draw => "a draw".to_owned(),
        Wdl::Loss => format!("a win for {}", !turn),
    }
}

impl<'a> Annotated<'a> {
    pub fn json(&self) -> AnnotationJson<'a> {
        let Self { record, annotation, .. } = *self;
        let note = |note: &Note<Value>| NoteJson {
            ply: record.nodes()[note.node].ply(),
            fen: note.position.to_string(),
            r#move: note.mv.to_string(),
            mark: note.mark.to_string(),
            before: note.before.wdl().to_string(),
            after: note.after.wdl().to_string(),
            plies_before: note.before.plies(),
            plies_after: note.after.plies(),
            better: strings(&note.better),
            main_line: record.nodes()[note.node].is_on_main_line(),
        };
        let enters = |(node, outcome): (usize, Value)| {
            let node = &record.nodes()[node];
            EntersJson {
                ply: node.ply(),
                fen: node.position().to_string(),
                outcome: outcome.into(),
                metric: metric_name(annotation.metric),
                limit: annotation
                    .limit
                    .map(|(limit, reason)| LimitJson::new(limit, reason, annotation.is_study)),
            }
        };
        AnnotationJson {
            title: record.title(),
            fen: record.start().to_string(),
            enters: annotation.enters.map(enters),
            stated: record.stated_result(record.start().turn()).map(|result| result.to_string()),
            wrong_result: annotation.wrong_result.is_some(),
            notes: annotation.notes.iter().map(note).collect(),
            warning: annotation.lacks_distances.then_some(RESULTS_ALONE),
            missing: strings(&annotation.missing),
            error: record.cut().map(ToString::to_string),
            problems: strings(record.problems()),
        }
    }

    /// Why a move has its mark.
    fn reason(&self, note: &Note<Value>) -> String {
        let listed = note.better.iter().take(MOST_LISTED);
        let mut better =
            strings(listed.map(|&mv| note.position.write_move(mv, self.notation))).join(" ");
        if note.better.len() > MOST_LISTED {
            better += &format!(" and {} more", note.better.len() - MOST_LISTED);
        }
        let [before, after] = [note.before, note.after].map(value);
        match note.mark {
            Mark::Only => format!("only move: nothing else keeps the {}", note.before.wdl()),
            Mark::Dual => format!("dual: as quick is {better}"),
            mark => format!("{mark}: {before} becomes {after}; better is {better}"),
        }
    }

    /// Where the record enters the tables, and what is wrong with its result.
    fn verdict(&self) -> Option<(usize, String)> {
        let (place, outcome) = self.annotation.enters?;
        let node = &self.record.nodes()[place];
        let turn = node.position().turn();
        let distance = outcome.plies().map_or(String::new(), |it| format!(" in {}", plies(it)));
        let mut truth = named(turn, outcome.wdl()) + &distance;
        match self.annotation.limit {
            Some((limit, _)) if self.annotation.is_study => {
                truth += &format!(
                    ", in theory: that is longer than the limit of {}, which is left out",
                    plies(limit.plies)
                );
            }
            Some((limit, reason)) if reason.verdict() == Verdict::Drawn => {
                truth += &format!(", since the table's win {}", limit_clause(limit, reason));
            }
            Some((limit, reason)) if reason.verdict() == Verdict::Unknown && limit.clock > 0 => {
                truth += &format!(" by the table, which {}", limit_clause(limit, reason));
            }
            _ => {}
        }
        let sentence = match self.annotation.wrong_result {
            Some(stated) => format!(
                "the stated result is wrong: it is not {}, but {truth}",
                named(turn, stated)
            ),
            None if place == 0 => format!("the start is {truth}"),
            None => format!("the game enters the tables after {}, as {truth}", plies(node.ply())),
        };
        Some((place, sentence))
    }

    /// The lines under a game's heading.
    pub fn text(&self) -> String {
        let verdict =
            self.verdict().map_or("its main line never enters the tables".into(), |(_, it)| it);
        let mut text = format!("  {verdict}\n");
        let black_starts = u32::from(self.record.start().turn() == Color::Black);
        for note in &self.annotation.notes {
            let node = &self.record.nodes()[note.node];
            let dots = if note.position.turn() == Color::Red { ".  " } else { "..." };
            text += &format!(
                "  {:>3}{dots} {}  {}{}\n",
                (node.ply() + 1 + black_starts) / 2,
                note.position.write_move(note.mv, self.notation),
                if node.is_on_main_line() { "" } else { "(variation) " },
                self.reason(note)
            );
        }
        if self.annotation.lacks_distances {
            text += &format!("  {RESULTS_ALONE}\n");
        }
        if !self.annotation.missing.is_empty() {
            text += &format!("  missing: {}\n", strings(&self.annotation.missing).join(" "));
        }
        text
    }

    /// The record with the marks and their reasons, in the place of those of any earlier run.
    pub fn pgn(&self) -> String {
        let mut record = self.record.clone();
        if self.annotation.enters.is_some() {
            record.keep_comments(|comment| !comment.starts_with(OWN_REMARK));
        }
        let notes = self.annotation.notes.iter().map(|note| (note.node, self.reason(note)));
        let problems = self.record.problems().iter().map(|problem| (0, problem.to_string()));
        let caveat = self.annotation.enters.filter(|_| self.annotation.lacks_distances);
        let caveat = caveat.map(|(node, _)| (node, RESULTS_ALONE.to_owned()));
        for (node, remark) in notes.chain(self.verdict()).chain(caveat).chain(problems) {
            record.add_comment(node, &format!("{OWN_REMARK} {remark}"));
        }
        for note in &self.annotation.notes {
            // PGN's numbers for ??, ?! and !.
            let glyph = match note.mark {
                Mark::Blunder => 4,
                Mark::Slow => 6,
                Mark::Only => 1,
                _ => continue,
            };
            if !record.nodes()[note.node].glyphs().contains(&glyph) {
                record.add_glyph(note.node, glyph);
            }
        }
        record.to_pgn(self.notation)
    }
}
