//! A probe's answer for people.

use canju_tables::limit::Verdict;
use canju_tables::{Choice, Color, Ending, Step};
use canju_text::language::{Language, Translate, Words, material_name, plies, words};
use canju_text::notation::Notation;
use console::{Alignment, pad_str};

use super::board::board;
use super::headline::ending_sentence;
use super::line::{numbered, write_line};
use super::probed::Probed;

/// Why a move's value is not simply the table's.
fn qualifier(choice: &Choice) -> Option<Words> {
    match choice.verdict {
        _ if choice.overruled => Some(words!(", by repetition", "，因重复局面")),
        Some(Verdict::Drawn) => Some(words!(", by the limit", "，因限着")),
        Some(Verdict::Unknown) => Some(words!(", unproved", "，未证实")),
        _ => None,
    }
}

/// A text in a column that is so many cells of a terminal wide.
fn column(text: &str, width: usize) -> String {
    pad_str(text, width, Alignment::Left, None).into_owned()
}

impl Probed {
    /// The answer in one row: FEN, result, distance, best move and perhaps the line.
    pub fn row(&self, notation: Notation, language: Language) -> String {
        let outcome = self.ranking.value();
        let distance = outcome.plies().map_or("-".to_owned(), |plies| plies.to_string());
        let moves = self.line().filter(|line| !line.is_empty());
        let moves = moves.unwrap_or_else(|| Vec::from_iter(self.best()));
        let texts = write_line(&self.position, &moves, notation);
        let texts: Vec<String> = texts.iter().map(ToString::to_string).collect();
        let moves = if texts.is_empty() { "-".to_owned() } else { texts.join(" ") };
        let verdict = self.ranking.limit().filter(|_| self.is_limit_named || !self.is_bare);
        let verdict = verdict.map(|(_, it)| column(&it.verdict().words().text(language), 9));
        format!(
            "{:<44} {} {distance:>3}  {}{moves}",
            self.position.to_string(),
            column(&outcome.wdl().words().text(language), 4),
            verdict.unwrap_or_default()
        )
    }

    /// The board, the result, every move and the line.
    pub fn page(&self, notation: Notation, language: Language) -> String {
        let position = &self.position;
        let check =
            if position.in_check() { words!(", in check", "，被将军") } else { words!("", "") };
        let (material, turn) = (material_name(position.material()), position.turn().words());
        let mut text = format!(
            "{}\n{position}\n{}{}\n",
            board(position, notation == Notation::Chinese || language == Language::Chinese),
            words!("{material}, {turn} to move{check}. ", "{material:#}，{turn:#}走{check:#}。")
                .text(language),
            console::style(self.verdict().text(language)).bold()
        );
        text.extend(self.remarks().into_iter().map(|remark| remark.text(language) + "\n"));
        if !self.ranking.moves().is_empty() {
            let unit = match self.ranking.metric() {
                Some(_) => words!("distances in plies", "距离以半回合计"),
                None => words!("results alone", "只有胜负和"),
            };
            text +=
                &words!("\nMoves, best first ({unit}):\n", "\n着法，最好的在前（{unit:#}）：\n")
                    .text(language);
            text += &self.moves(notation, language);
        }
        let Some(winner) = self.winner() else { return text };
        let steps = self.line.as_ref().map_or(&[][..], |line| &line.steps);
        if !steps.is_empty() {
            let length = plies(steps.len() as u32);
            text +=
                &words!("\nWinning line, {length}:\n", "\n胜法，共 {length:#}：\n").text(language);
            text += &self.line_rows(steps, notation);
            let ending = self.ending().map(|it| ending_sentence(it, !winner).text(language));
            text.extend(ending.map(|ending| format!("  {ending}\n")));
        } else if self.ending() == Some(Ending::NoDistances) {
            let lack = words!(
                "\nThere is no winning line to show, since that takes distances.\n",
                "\n没有距离，所以列不出胜法。\n"
            );
            text += &lack.text(language);
        }
        text.extend(self.footnote(steps, !winner).map(|note| note.text(language)));
        text
    }

    /// What it means that the loser repeats, if it can.
    fn footnote(&self, steps: &[Step], loser: Color) -> Option<Words> {
        let loser = loser.words();
        let repeats = self.ranking.moves().iter().any(|ranked| ranked.repeats);
        let subject = if repeats || steps.iter().any(|step| step.repeats) {
            words!("* {loser} is repeating, by", "* {loser:#}在")
        } else if self.can_delay == Some(true) {
            words!("{loser} can start repeating, by", "{loser:#}可以")
        } else {
            return None;
        };
        Some(words!(
            "\n{subject} perpetual check or chase.\n  The distance stands still meanwhile, so the \
             game can be longer than it says;\n  {loser} must give way in the end, or lose by the \
             repetition rule.\n",
            "\n{subject:#}反复将军或捉子。\n  其间距离不减，所以对局可能比所示的更长；\n  {loser:#}\
             最终必须变着，不变作负。\n"
        ))
    }

    /// The moves, with those of equal value in one row.
    fn moves(&self, notation: Notation, language: Language) -> String {
        let value = |choice: &Choice| (choice.value, choice.repeats, qualifier(choice));
        let width =
            if self.ranking.moves().iter().any(|it| qualifier(it).is_some()) { 27 } else { 14 };
        let per_row = if notation == Notation::Chinese { 6 } else { 10 };
        let mut text = String::new();
        for group in self.ranking.moves().chunk_by(|a, b| value(a) == value(b)) {
            let (outcome, repeats, verdict) = value(&group[0]);
            let mut value = outcome.words().text(language);
            value.extend(repeats.then_some(" *"));
            value.extend(verdict.map(|verdict| verdict.text(language)));
            for row in group.chunks(per_row) {
                text += &format!("  {}", column(&std::mem::take(&mut value), width));
                for ranked in row {
                    text += &format!(" {}", self.position.write_move(ranked.mv, notation));
                }
                text.push('\n');
            }
        }
        text
    }

    fn line_rows(&self, steps: &[Step], notation: Notation) -> String {
        let line = self.line().unwrap_or_default();
        let written = write_line(&self.position, &line, notation).into_iter().zip(steps);
        let moves =
            written.map(|(text, step)| format!("{text}{}", if step.repeats { '*' } else { ' ' }));
        let (per_row, width) = if notation == Notation::Chinese { (3, 25) } else { (4, 17) };
        let mut text = String::new();
        for row in numbered(&self.position, moves).chunks(per_row) {
            let pad = |pair: &String| {
                // The numbers are aligned on their dots.
                let indent = " ".repeat(3_usize.saturating_sub(pair.find('.').unwrap_or(0)));
                column(&(indent + pair), width)
            };
            text += &format!(" {}\n", row.iter().map(pad).collect::<String>().trim_end());
        }
        text
    }
}
