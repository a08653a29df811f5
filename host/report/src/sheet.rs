//! A page of diagrams to print, with the solutions on a page of their own.

use canju_tables::study::Fortress;
use canju_tables::{Color, Wdl};
use canju_text::language::{Language, Translate, Words, words};
use canju_text::notation::Notation;
use html_escape::encode_text;

use super::line::write_line;
use super::probed::Probed;
use super::svg::{Diagram, draw};
use crate::serial::strings;

/// A page of diagrams to print, in HTML.
pub struct Sheet {
    notation: Notation,
    language: Language,
    figures: Vec<String>,
    solutions: Vec<String>,
}

fn task(turn: Color, result: Wdl) -> Words {
    let side = if turn == Color::Red { words!("Red", "红") } else { words!("Black", "黑") };
    let aim = match result {
        Wdl::Win | Wdl::Draw => result.words(),
        Wdl::Loss => words!("hold out longest", "负，求最顽强的应法"),
    };
    words!("{side} to play and {aim}", "{side:#}先{aim:#}")
}

impl Sheet {
    /// A sheet with no diagrams.
    pub fn new(notation: Notation, language: Language) -> Self {
        Self { notation, language, figures: Vec::new(), solutions: Vec::new() }
    }

    /// How many it has.
    pub fn diagrams(&self) -> usize {
        self.figures.len()
    }

    fn add_figure(&mut self, diagram: &Diagram, task: Words) {
        let (number, task) = (self.figures.len() + 1, task.text(self.language));
        self.figures.push(format!(
            "<figure>\n{}<figcaption>{number}. {task}</figcaption>\n</figure>\n",
            draw(diagram)
        ));
    }

    /// The moves have no numbers, which would be taken for the exercise's.
    fn solution(&self, probed: &Probed) -> Words {
        let (position, value) = (&probed.position, probed.ranking.value());
        let equals = probed.ranking.moves().iter().filter(|it| it.value == value && !it.repeats);
        let equals = strings(equals.map(|it| position.write_move(it.mv, self.notation)));
        if value.plies().is_none() {
            let moves = equals.join(" ");
            return match value.wdl() {
                Wdl::Win => words!("These keep the win: {moves}", "可胜的着法：{moves}"),
                Wdl::Draw => words!("These draw: {moves}", "可和的着法：{moves}"),
                Wdl::Loss => words!("These all lose: {moves}", "以下着法均负：{moves}"),
            };
        }
        let line = strings(write_line(position, &probed.line().unwrap_or_default(), self.notation));
        let pairs = Vec::from_iter(line.chunks(2).map(|pair| pair.join(" ")));
        let line = Words::new(pairs.join(", ") + ".", pairs.join("，") + "。");
        let others = match equals.get(1..).unwrap_or_default().join(" ") {
            others if others.is_empty() => Words::default(),
            others => words!(" As good at first: {others}", "首着也可走：{others}"),
        };
        words!("{line} {}{others}", "{line:#}{:#}{others:#}", probed.verdict())
    }

    /// Adds an exercise. It must have been probed with its line.
    pub fn add(&mut self, probed: &Probed) {
        let task = task(probed.position.turn(), probed.ranking.value().wdl());
        self.add_figure(&Diagram::of(&probed.position, self.notation), task);
        self.solutions.push(format!("<li>{}</li>\n", self.solution(probed).text(self.language)));
    }

    /// Adds the diagram of a fortress.
    pub fn add_fortress(&mut self, fortress: &Fortress) {
        let diagram = Diagram {
            pieces: fortress.pieces().collect(),
            turn: fortress.attacker(),
            fen: fortress.to_string(),
            best: None,
            notation: self.notation,
        };
        self.add_figure(&diagram, words!("This set-up holds", "守和的阵形"));
    }

    /// The whole page, which needs no other file.
    pub fn html(&self, title: Words) -> String {
        let [code, heading, title] = [words!("en", "zh"), words!("Solutions", "答案"), title]
            .map(|it| it.text(self.language));
        let title = encode_text(&title);
        let mut page = format!(
            "<!doctype html>\n<html lang=\"{code}\">\n<meta charset=\"utf-8\">\n<title>{title}</title>\n\
             <style>\n{}</style>\n<h1>{title}</h1>\n<main>\n{}</main>\n",
            include_str!("sheet.css"),
            self.figures.concat()
        );
        if !self.solutions.is_empty() {
            page += &format!(
                "<section>\n<h2>{heading}</h2>\n<ol>\n{}</ol>\n</section>\n",
                self.solutions.concat()
            );
        }
        page + "</html>\n"
    }
}
