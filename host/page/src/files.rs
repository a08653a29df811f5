//! Files of games: their list, one game's tree with its marks, and all of them as PGN.

use canju_records::{Content, Reader};
use canju_report::{Annotated, strings};
use canju_tables::generate::Cost;
use canju_tables::study::{self, Annotation, Note};
use canju_tables::{Detail, Error, Material, Metric, Query, Value};
use canju_text::language::{Language, Words, words};
use canju_text::notation::Notation;
use canju_text::record::{self, OWN_REMARK, Record};

use crate::messages::{Game, Games, Mark, MarkKind, Move, Node, Pgn, Problem, Study, Text, fen};
use crate::question::{Failure, Question};

/// The most positions of a file that the page has read or marked at once.
const MOST_POSITIONS: usize = 1_000_000;
/// The most games and remarks that the page lists.
const MOST_ENTRIES: usize = 100_000;
/// The better moves that the page shows with a mark.
const BETTER_MOVES: usize = 3;

/// Counts a record's positions, and refuses a file that has too many.
fn count(positions: &mut usize, record: &Record) -> Result<(), Problem> {
    *positions += record.nodes().len();
    if *positions <= MOST_POSITIONS { Ok(()) } else { Err(Problem::FileTooLarge) }
}

fn on_line(line: Option<usize>, reason: Words) -> Text {
    match line {
        Some(line) => words!("line {line}: {reason}", "第 {line} 行：{reason:#}").into(),
        None => reason.into(),
    }
}

/// A file in which no game can be read is refused.
pub fn games(question: &Question<'_>) -> Result<Games, Failure> {
    let (mut games, mut remarks, mut positions) = (Vec::new(), Vec::new(), 0);
    for (number, entry) in Reader::new(question.file, None).enumerate() {
        if number == MOST_ENTRIES {
            return Err(Problem::FileTooLarge.into());
        }
        let within = |reason: Words| match &entry.member {
            Some(member) => words!("{reason} (in {member})", "{reason:#}（{member}）"),
            None => reason,
        };
        match entry.content {
            Content::Record(record) => {
                count(&mut positions, &record)?;
                games.push(Game {
                    title: record.title().or(entry.member.as_deref()).map(str::to_owned),
                    pgn: Some(record.to_pgn(Notation::Iccs)),
                    problems: record.problems().iter().map(|it| it.with_line().into()).collect(),
                });
            }
            Content::Unreadable(error) => {
                let problems = vec![on_line(entry.line, within(error.words()))];
                games.push(Game { title: None, pgn: None, problems });
            }
            Content::Note(_) => remarks.push(on_line(entry.line, within(entry.words))),
        }
    }
    if positions == 0 {
        let reason = games.into_iter().flat_map(|game| game.problems).next();
        return Err(Problem::NoGames { reason }.into());
    }
    Ok(Games { games, remarks })
}

impl Question<'_> {
    fn records(&self) -> impl Iterator<Item = Record> {
        Reader::new(self.file, None).filter_map(|entry| match entry.content {
            Content::Record(record) => Some(record),
            _ => None,
        })
    }

    fn annotate(&self, record: &Record) -> Result<Annotation<Value>, Error> {
        let detail = if self.metric() == Metric::Dtc { Metric::Dtc.into() } else { Detail::Most };
        self.tables.review(&Query::new(record).detail(detail).hurry())
    }

    /// The missing table to offer: the largest that the asker can build, or else the smallest.
    fn most_useful(&self, annotation: &Annotation<Value>) -> Option<Material> {
        let sizes =
            || annotation.missing.iter().filter_map(|&it| Some((Cost::positions_of(it)?, it)));
        let within_reach = sizes().filter(|&(positions, _)| Some(positions) <= self.number("most"));
        within_reach.max().or(sizes().min()).map(|(_, material)| material)
    }
}

fn mark(note: &Note<Value>) -> Option<Box<Mark>> {
    let kind = match note.mark {
        study::Mark::Blunder => MarkKind::Blunder,
        study::Mark::Slow => MarkKind::Slow,
        study::Mark::Only => MarkKind::Only,
        study::Mark::Dual => MarkKind::Dual,
        _ => return None,
    };
    let better = note.better.iter().take(BETTER_MOVES).map(|&mv| Move::new(&note.position, mv));
    Some(Box::new(Mark { kind, after: note.after.wdl().into(), better: better.collect() }))
}

pub fn study(question: &Question<'_>) -> Result<Study, Failure> {
    let record = question.records().next().ok_or(Problem::NoGames { reason: None })?;
    let annotation = question.annotate(&record)?;
    let missing = question.most_useful(&annotation);
    let node = |node: &record::Node| Node {
        mv: node.arrival().map(|(parent, mv)| Move::new(record.nodes()[parent].position(), mv)),
        children: node.children().to_vec(),
        comments: strings(node.comments().iter().filter(|text| !text.starts_with(OWN_REMARK))),
        glyphs: node.glyphs().to_vec(),
        mark: None,
    };
    let mut nodes: Vec<_> = record.nodes().iter().map(node).collect();
    for note in annotation.notes {
        nodes[note.node].mark = mark(&note);
    }
    Ok(Study {
        start: fen(record.start(), record.nodes()[0].clock()),
        nodes,
        is_checked: annotation.enters.is_some(),
        has_wrong_result: annotation.wrong_result.is_some(),
        trouble: missing.map(|material| question.missing(material, question.metric())),
    })
}

pub fn pgn(question: &Question<'_>) -> Result<Pgn, Failure> {
    let (mut pgn, mut positions) = (String::new(), 0);
    for record in question.records() {
        count(&mut positions, &record)?;
        let annotation = &question.annotate(&record)?;
        let (notation, language) = (question.notation(), Language::of(question.notation()));
        pgn += &Annotated { record: &record, annotation, notation, language }.pgn();
    }
    Ok(Pgn { pgn })
}
