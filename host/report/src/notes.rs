//! An annotation for scripts, for people and as PGN.

use canju_tables::limit::Verdict;
use canju_tables::study::{Annotation, Mark, Note};
use canju_tables::{Color, Value, Wdl, metric_name};
use canju_text::language::{Language, Translate, Words, plies, words};
use canju_text::notation::Notation;
use canju_text::record::{OWN_REMARK, Record};
use serde::Serialize;

use super::headline::limit_clause;
use super::json::{LimitJson, OutcomeJson};
use crate::serial::strings;

/// The most better moves that a sentence lists.
const MOST_LISTED: usize = 5;

fn results_alone() -> Words {
    words!(
        "where the tables have results alone there are no distances, so only blunders and only \
         moves are marked, and a move that keeps a win need not bring it nearer",
        "残局库只有胜负和的地方没有距离，所以只标出败着和唯一正着，保持胜势的着法也不一定能接近杀局"
    )
}

/// A record with what the tables say of it.
pub struct Annotated<'a> {
    /// The game.
    pub record: &'a Record,
    /// Its marks.
    pub annotation: &'a Annotation<Value>,
    /// How moves are written.
    pub notation: Notation,
    /// The language of the remarks.
    pub language: Language,
}

/// What `annotate --json` prints for a game.
#[derive(Serialize)]
pub struct AnnotationJson<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<&'a str>,
    fen: String,
    enters: Option<EntersJson>,
    stated: Option<String>,
    wrong_result: bool,
    notes: Vec<NoteJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    warning: Option<String>,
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

/// How far off a result is, as words to follow it.
fn distance(value: Value) -> Words {
    value.plies().map_or_else(Words::default, |it| words!(" in {}", "（{:#}）", plies(it)))
}

fn value(value: Value) -> Words {
    words!("a {}{}", "{:#}棋{:#}", result_noun(value.wdl()), distance(value))
}

/// A result as it is said of a game: 胜棋, 和棋 or 输棋.
fn result_noun(result: Wdl) -> Words {
    if result == Wdl::Loss { words!("loss", "输") } else { result.words() }
}

/// A result for the side to move, in words that name the winner.
fn named(turn: Color, result: Wdl) -> Words {
    match result {
        Wdl::Win => words!("a win for {}", "{:#}胜", turn.words()),
        Wdl::Draw => words!("a draw", "和棋"),
        Wdl::Loss => named(!turn, Wdl::Win),
    }
}

impl<'a> Annotated<'a> {
    /// What `annotate --json` prints for the game.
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
            warning: annotation.lacks_distances.then(|| results_alone().to_string()),
            missing: strings(&annotation.missing),
            error: record.cut().map(ToString::to_string),
            problems: strings(record.problems()),
        }
    }

    /// Why a move has its mark.
    fn reason(&self, note: &Note<Value>) -> Words {
        let listed = note.better.iter().take(MOST_LISTED);
        let listed =
            strings(listed.map(|&mv| note.position.write_move(mv, self.notation))).join(" ");
        let better = match note.better.len().saturating_sub(MOST_LISTED) {
            0 => Words::same(listed),
            more => words!("{listed} and {more} more", "{listed}，另有 {more} 着"),
        };
        let (mark, [before, after]) = (note.mark.words(), [note.before, note.after].map(value));
        match note.mark {
            Mark::Only => words!(
                "only move: nothing else keeps the {}",
                "{mark:#}：其他着法都不能保持{:#}棋",
                note.before.wdl().words()
            ),
            Mark::Dual => words!("dual: as quick is {better}", "{mark:#}：同样快的有 {better:#}"),
            _ => words!(
                "{mark}: {before} becomes {after}; better is {better}",
                "{mark:#}：{before:#}变成{after:#}；应走 {better:#}"
            ),
        }
    }

    /// What the limit has to do with the value at which the record enters the tables.
    fn proviso(&self) -> Words {
        let Some((limit, reason)) = self.annotation.limit else { return Words::default() };
        let clause = limit_clause(limit, reason);
        match reason.verdict() {
            _ if self.annotation.is_study => words!(
                ", in theory: that is longer than the limit of {}, which is left out",
                "，就理论而言：胜法超出 {:#}的限着，不计限着",
                plies(limit.plies)
            ),
            Verdict::Drawn => {
                words!(", since the table's win {clause}", "，因为残局库里的胜局{clause:#}")
            }
            Verdict::Unknown if limit.clock > 0 => {
                words!(" by the table, which {clause}", "，这是残局库的结论，{clause:#}")
            }
            _ => Words::default(),
        }
    }

    /// Where the record enters the tables, and what is wrong with its result.
    fn verdict(&self) -> Option<(usize, Words)> {
        let (place, value) = self.annotation.enters?;
        let node = &self.record.nodes()[place];
        let turn = node.position().turn();
        let truth = words!(
            "{}{}{}",
            "{:#}{:#}{:#}",
            named(turn, value.wdl()),
            distance(value),
            self.proviso()
        );
        let sentence = match self.annotation.wrong_result {
            Some(stated) => words!(
                "the stated result is wrong: it is not {}, but {truth}",
                "所注的结果有误：不是{:#}，而是{truth:#}",
                named(turn, stated)
            ),
            None if place == 0 => words!("the start is {truth}", "起始局面是{truth:#}"),
            None => words!(
                "the game enters the tables after {}, as {truth}",
                "对局在 {:#}之后进入残局库，结论是{truth:#}",
                plies(node.ply())
            ),
        };
        Some((place, sentence))
    }

    /// The lines under a game's heading.
    pub fn text(&self) -> String {
        let language = self.language;
        let outside = || words!("its main line never enters the tables", "主线始终没有进入残局库");
        let mut text =
            format!("  {}\n", self.verdict().map_or_else(outside, |it| it.1).text(language));
        let variation = words!("(variation) ", "（变着）").text(language);
        let black_starts = u32::from(self.record.start().turn() == Color::Black);
        for note in &self.annotation.notes {
            let node = &self.record.nodes()[note.node];
            let dots = if note.position.turn() == Color::Red { ".  " } else { "..." };
            text += &format!(
                "  {:>3}{dots} {}  {}{}\n",
                (node.ply() + 1 + black_starts) / 2,
                note.position.write_move(note.mv, self.notation),
                if node.is_on_main_line() { "" } else { &variation },
                self.reason(note).text(language)
            );
        }
        if self.annotation.lacks_distances {
            text += &format!("  {}\n", results_alone().text(language));
        }
        if !self.annotation.missing.is_empty() {
            let missing = strings(&self.annotation.missing).join(" ");
            text += &words!("  missing: {missing}\n", "  缺少残局库：{missing}\n").text(language);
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
        let problems = self.record.problems().iter().map(|problem| (0, problem.with_line()));
        let caveat = self.annotation.enters.filter(|_| self.annotation.lacks_distances);
        let caveat = caveat.map(|(node, _)| (node, results_alone()));
        for (node, remark) in notes.chain(self.verdict()).chain(caveat).chain(problems) {
            record.add_comment(node, &format!("{OWN_REMARK} {}", remark.text(self.language)));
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
