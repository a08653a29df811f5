//! A page of diagrams to print, with the solutions on a page of their own.

use html_escape::encode_text;

use super::line::{numbered, write_line};
use super::probe::Probed;
use super::svg::{Diagram, draw};
use crate::xiangqi::notation::Notation;
use crate::xiangqi::study::Fortress;
use crate::{Color, Metric, Wdl};

/// It is in Chinese if its moves are.
pub(crate) struct Sheet {
    notation: Notation,
    figures: Vec<String>,
    solutions: Vec<String>,
}

impl Sheet {
    pub fn new(notation: Notation) -> Self {
        Self { notation, figures: Vec::new(), solutions: Vec::new() }
    }

    pub fn diagrams(&self) -> usize {
        self.figures.len()
    }

    fn is_chinese(&self) -> bool {
        self.notation == Notation::Chinese
    }

    fn add_figure(&mut self, diagram: &Diagram, task: &str) {
        let number = self.figures.len() + 1;
        self.figures.push(format!(
            "<figure>\n{}<figcaption>{number}. {task}</figcaption>\n</figure>\n",
            draw(diagram)
        ));
    }

    fn task(&self, turn: Color, result: Wdl) -> String {
        let (english, chinese) = match result {
            Wdl::Win => ("and win", "胜"),
            Wdl::Draw => ("and draw", "和"),
            Wdl::Loss => ("and hold out longest", "负，求最顽强的应法"),
        };
        match (self.is_chinese(), turn) {
            (true, Color::Red) => format!("红先{chinese}"),
            (true, Color::Black) => format!("黑先{chinese}"),
            (false, _) => format!("{turn} to play {english}"),
        }
    }

    fn solution(&self, probed: &Probed) -> String {
        let position = &probed.position;
        let outcome = probed.ranking.table();
        let equals = probed
            .ranking
            .moves()
            .iter()
            .filter(|ranked| ranked.table == outcome && !ranked.repeats);
        let equals: Vec<_> = equals
            .map(|ranked| position.write_move(ranked.mv, self.notation).to_string())
            .collect();
        let Some(plies) = outcome.plies() else {
            let heading = match (outcome.wdl(), self.is_chinese()) {
                (Wdl::Win, true) => "可胜的着法：",
                (Wdl::Win, false) => "These keep the win: ",
                (Wdl::Draw, true) => "可和的着法：",
                (Wdl::Draw, false) => "These draw: ",
                (Wdl::Loss, true) => "以下着法均负：",
                (Wdl::Loss, false) => "These all lose: ",
            };
            return format!("{heading}{}", equals.join(" "));
        };
        let line = write_line(position, &probed.line().unwrap_or_default(), self.notation);
        let mut text = numbered(position, line.iter().map(ToString::to_string)).join(" &nbsp;");
        text += &match (self.is_chinese(), probed.ranking.metric()) {
            (true, Some(Metric::Dtm)) => format!("（{plies} 步杀）"),
            (true, _) => format!("（{plies} 步杀或吃子）"),
            (false, _) => format!(" &nbsp;{}", probed.verdict()),
        };
        if let Some(others @ [_, ..]) = equals.get(1..) {
            let heading =
                if self.is_chinese() { "首着也可走：" } else { "As good at first: " };
            text += &format!(" {heading}{}", others.join(" "));
        }
        text
    }

    /// Adds an exercise. It must have been probed with its line.
    pub fn add(&mut self, probed: &Probed) {
        let task = self.task(probed.position.turn(), probed.ranking.table().wdl());
        self.add_figure(&Diagram::of(&probed.position, self.notation), &task);
        self.solutions.push(format!("<li>{}</li>\n", self.solution(probed)));
    }

    pub fn add_fortress(&mut self, fortress: &Fortress) {
        let diagram = Diagram {
            pieces: fortress.pieces().collect(),
            turn: fortress.attacker(),
            fen: fortress.to_string(),
            best: None,
            notation: self.notation,
        };
        self.add_figure(
            &diagram,
            if self.is_chinese() { "守和的阵形" } else { "This set-up holds" },
        );
    }

    /// The whole page, which needs no other file.
    pub fn html(&self, title: &str) -> String {
        let (language, heading) =
            if self.is_chinese() { ("zh", "答案") } else { ("en", "Solutions") };
        let title = encode_text(title);
        let mut page = format!(
            "<!doctype html>\n<html lang=\"{language}\">\n<meta charset=\"utf-8\">\n<title>{title}</title>\n\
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
