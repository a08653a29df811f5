//! A game as a tree of moves.

use std::fmt;

use canju_core::xiangqi::{Move, Position};

use crate::Game;
use crate::language::{Translate, Words, words};
use crate::notation::ParseError;
use crate::notation::limits::{MOST_MOVES, MOST_NESTING, too_many_moves};

/// The most plies of history that a move of a record is marked with.
const MOST_RECENT: u32 = 256;
/// The problems of one record that are listed.
const MOST_PROBLEMS: usize = 1000;

/// A starting position, a tree of legal moves with their comments, and tags.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    tags: Vec<(String, String)>,
    nodes: Vec<Node>,
    problems: Vec<Problem>,
    /// The node that the record is about.
    subject: usize,
}

/// A position of a [`Record`], with the move that leads to it. Nodes name each other by their
/// places in [`Record::nodes`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Node {
    position: Position,
    arrival: Option<(usize, Move)>,
    children: Vec<usize>,
    comments: Vec<String>,
    glyphs: Vec<u8>,
    ply: u32,
    clock: u32,
    /// How many variations it is within.
    nesting: u16,
    /// Whether its own line goes on with a move that could not be read.
    is_cut: bool,
}

/// A part of a record that could not be read, or was read with a doubt. It prints as a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// Its line of the file, in a format that has lines.
    pub line: Option<usize>,
    /// What is wrong.
    pub reason: String,
    /// Whether the main line stops short because of it.
    pub cuts_main_line: bool,
    /// The reason in each language.
    pub words: Words,
}

impl Problem {
    fn new(line: Option<usize>, words: Words, cuts_main_line: bool) -> Self {
        Self { line: known(line), reason: words.to_string(), cuts_main_line, words }
    }

    /// The reason, after its line if it has one.
    pub fn with_line(&self) -> Words {
        let reason = &self.words;
        self.line.map_or_else(
            || reason.clone(),
            |line| words!("line {line}: {reason}", "第 {line} 行：{reason:#}"),
        )
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.with_line())
    }
}

/// Moves that come from no line of a file have the number 0.
fn known(line: Option<usize>) -> Option<usize> {
    line.filter(|&line| line > 0)
}

impl Node {
    fn new(position: Position, clock: u32) -> Self {
        Self {
            position,
            arrival: None,
            children: Vec::new(),
            comments: Vec::new(),
            glyphs: Vec::new(),
            ply: 0,
            clock,
            nesting: 0,
            is_cut: false,
        }
    }

    /// The position after the move.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The node before this one and the move from there. The start has none.
    pub fn arrival(&self) -> Option<(usize, Move)> {
        self.arrival
    }

    /// The nodes after this one: its own line's first, and then the variations.
    pub fn children(&self) -> &[usize] {
        &self.children
    }

    /// The author's comments on the move, or at the start on the whole game.
    pub fn comments(&self) -> &[String] {
        &self.comments
    }

    /// The author's marks, as PGN numbers them: 1 is `!` and 2 is `?`.
    pub fn glyphs(&self) -> &[u8] {
        &self.glyphs
    }

    /// The number of moves from the start.
    pub fn ply(&self) -> u32 {
        self.ply
    }

    /// The plies since the last capture.
    pub fn clock(&self) -> u32 {
        self.clock
    }

    /// Whether it is in no variation.
    pub fn is_on_main_line(&self) -> bool {
        self.nesting == 0
    }
}

impl From<&Game> for Record {
    /// A record whose [subject](Self::subject) is the game's last position.
    fn from(game: &Game) -> Self {
        let mut record = Self::new(*game.start(), game.first_clock());
        for &mv in game.moves() {
            record.subject = record.attach(record.subject, mv);
        }
        record
    }
}

impl Record {
    /// A record with no moves. `clock` is the plies since the last capture.
    pub fn new(start: Position, clock: u32) -> Self {
        let nodes = vec![Node::new(start, clock)];
        Self { tags: Vec::new(), nodes, problems: Vec::new(), subject: 0 }
    }

    /// The position before the first move.
    pub fn start(&self) -> &Position {
        &self.nodes[0].position
    }

    /// The node that the record is about. That is its start, except in a line such as
    /// `FEN moves ...`, whose moves only lead up to a position.
    pub fn subject(&self) -> &Node {
        &self.nodes[self.subject]
    }

    /// Every position. The first is the start, and each comes after the one that leads to it.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// The nodes of the main line, from the start.
    pub fn main_nodes(&self) -> impl Iterator<Item = &Node> {
        self.nodes.iter().filter(|node| node.is_on_main_line())
    }

    /// The main line, as far as it could be read: see [`cut`](Self::cut).
    pub fn main_line(&self) -> Game {
        let mut game = Game::new(*self.start()).with_clock(self.nodes[0].clock);
        for (_, mv) in self.main_nodes().filter_map(Node::arrival) {
            game.play(mv).expect("a record holds only legal moves");
        }
        game
    }

    /// The game from the start to one of the record's nodes.
    pub fn game_to(&self, node: &Node) -> Game {
        self.game_of(node, u32::MAX)
    }

    /// The end of that game: the moves since the last capture, or as many as can bear on a result.
    pub fn recent_game(&self, node: &Node) -> Game {
        self.game_of(node, node.clock.min(MOST_RECENT))
    }

    fn game_of<'a>(&'a self, mut node: &'a Node, plies: u32) -> Game {
        let mut moves = Vec::new();
        while let Some((parent, mv)) = node.arrival.filter(|_| moves.len() < plies as usize) {
            moves.push(mv);
            node = &self.nodes[parent];
        }
        let mut game = Game::new(node.position).with_clock(node.clock);
        for &mv in moves.iter().rev() {
            game.play(mv).expect("a record holds only legal moves");
        }
        game
    }

    /// Each tag's name and value, under PGN's names where it has them. None is empty.
    pub fn tags(&self) -> &[(String, String)] {
        &self.tags
    }

    /// The value of a tag, whose name may be in either case.
    pub fn tag(&self, name: &str) -> Option<&str> {
        let (_, value) = self.tags.iter().find(|(known, _)| known.eq_ignore_ascii_case(name))?;
        Some(value)
    }

    /// What a person would call it.
    pub fn title(&self) -> Option<&str> {
        self.tag("Title").or(self.tag("Event")).filter(|title| *title != "?")
    }

    /// All that could not be read.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// The problem at which the main line stops short, if it does.
    pub fn cut(&self) -> Option<&Problem> {
        self.problems.iter().find(|problem| problem.cuts_main_line)
    }

    /// Adds a tag, unless its value is empty.
    pub fn add_tag(&mut self, name: &str, value: &str) {
        let value = value.trim();
        if !value.is_empty() {
            self.tags.push((name.to_owned(), value.to_owned()));
        }
    }

    /// Adds a comment to a node, unless it is empty.
    ///
    /// # Panics
    /// If there is no such node.
    pub fn add_comment(&mut self, node: usize, text: &str) {
        let text = text.trim_matches(|letter: char| letter.is_whitespace() || letter == '\0');
        if !text.is_empty() {
            self.nodes[node].comments.push(text.replace("\r\n", "\n").replace('\r', "\n"));
        }
    }

    /// Adds one of the author's [marks](Node::glyphs) to a node.
    pub fn add_glyph(&mut self, node: usize, glyph: u8) {
        self.nodes[node].glyphs.push(glyph);
    }

    /// Removes the comments that fail a test.
    pub fn keep_comments(&mut self, keep: impl Fn(&str) -> bool) {
        self.nodes.iter_mut().for_each(|node| node.comments.retain(|comment| keep(comment)));
    }

    /// The place of the main line's last node.
    pub fn end(&self) -> usize {
        self.nodes.iter().rposition(Node::is_on_main_line).unwrap_or(0)
    }

    /// Makes the end of the main line the subject, if any moves lead up to that.
    pub fn lead_on(&mut self) {
        if self.subject > 0 {
            self.subject = self.end();
        }
    }

    /// Whether the next move after a node would be a variation.
    pub fn is_continued(&self, node: usize) -> bool {
        self.nodes[node].is_cut || !self.nodes[node].children.is_empty()
    }

    /// Adds a legal move after a node, and gives the new node.
    fn attach(&mut self, parent: usize, mv: Move) -> usize {
        let before = &self.nodes[parent];
        let node = Node {
            arrival: Some((parent, mv)),
            ply: before.ply + 1,
            nesting: before.nesting + u16::from(self.is_continued(parent)),
            ..Node::new(before.position.after(mv), before.position.clock_after(mv, before.clock))
        };
        let place = self.nodes.len();
        self.nodes.push(node);
        self.nodes[parent].children.push(place);
        place
    }

    /// Adds a move after a node, and gives the new node; or `None` if the move is not legal. The
    /// error is for a game that is beyond the limits.
    pub fn add_move(&mut self, parent: usize, mv: Move) -> Result<Option<usize>, ParseError> {
        if self.nodes.len() > MOST_MOVES {
            return Err(too_many_moves());
        } else if self.nodes[parent].nesting >= MOST_NESTING && self.is_continued(parent) {
            return Err(ParseError::new(words!(
                "variations are nested over {MOST_NESTING} deep",
                "变着嵌套超过 {MOST_NESTING} 层"
            )));
        }
        Ok(self.nodes[parent].position.play(mv).map(|_| self.attach(parent, mv)))
    }

    /// Notes that what comes next after a node cannot be read.
    pub fn cut_after(&mut self, node: usize, line: Option<usize>, reason: Words) {
        let cuts_main_line = self.nodes[node].is_on_main_line() && !self.is_continued(node);
        self.nodes[node].is_cut = true;
        let reason = if cuts_main_line {
            reason
        } else {
            words!("in a variation, {reason}", "变着里，{reason:#}")
        };
        self.add_problem(Problem::new(line, reason, cuts_main_line));
    }

    /// As [`cut_after`](Self::cut_after), for a move by its squares that is not legal.
    pub fn cut_by_move(&mut self, node: usize, line: Option<usize>, mv: Option<Move>) {
        let Node { position, ply, .. } = self.nodes[node];
        let reason = match mv {
            Some(mv) => words!(
                "{mv}, is not a legal move for {} in {position}",
                "{mv} 不是合法的着法（{:#}走，局面 {position}）",
                position.turn().words()
            ),
            None => words!("names a square that is not on the board", "的位置在棋盘之外"),
        };
        self.cut_after(node, line, words!("move {}, {reason}", "第 {} 着 {reason:#}", ply + 1));
    }

    /// Notes something that cuts no line short.
    pub fn add_doubt(&mut self, line: Option<usize>, reason: Words) {
        self.add_problem(Problem::new(line, reason, false));
    }

    fn add_problem(&mut self, problem: Problem) {
        if problem.cuts_main_line || self.problems.len() < MOST_PROBLEMS {
            self.problems.push(problem);
        } else if self.problems.len() == MOST_PROBLEMS {
            let reason =
                words!("more problems follow, and are not listed", "后面还有问题，不再列出");
            self.problems.push(Problem::new(problem.line, reason, false));
        }
    }
}
