//! DhtmlXQ, as forums and dpxq.com have it: tags in square brackets, anywhere in a text or a page.

use std::collections::BTreeMap;

use canju_core::xiangqi::Move;
use canju_text::language::words;
use canju_text::notation::dhtmlxq::{set_up, square, start};
use canju_text::notation::text::fold;
use canju_text::notation::{ParseError, parse_game};
use canju_text::record::Record;

use super::entry::Entry;
use super::limits::{MOST_PAGE_GAMES, too_many_games};

const OPENING: &str = "[DhtmlXQ";
const CLOSING: &str = "[/DhtmlXQ";
/// The script variable in which dpxq.com's pages have the moves.
const VARIABLE: &str = "DhtmlXQ_movelist";

/// The fields that are tags, with PGN's names for them.
const TAGS: [(&str, &str); 13] = [
    ("title", "Title"),
    ("event", "Event"),
    ("round", "Round"),
    ("date", "Date"),
    ("place", "Site"),
    ("red", "Red"),
    ("redteam", "RedTeam"),
    ("black", "Black"),
    ("blackteam", "BlackTeam"),
    ("result", "Result"),
    ("open", "Opening"),
    ("remark", "Annotator"),
    ("author", "Author"),
];

/// The fields of one game, by their names after `DhtmlXQ_`.
#[derive(Default)]
struct Fields<'a> {
    line: usize,
    values: BTreeMap<&'a str, &'a str>,
}

/// One line of play. The main line is branch 0.
struct Branch<'a> {
    parent: usize,
    /// The number of its first move, counted in plies from the start of the game.
    first_ply: usize,
    moves: &'a str,
}

pub fn is_mentioned(line: &str) -> bool {
    line.contains("DhtmlXQ") && line.contains('[')
}

/// Each opening tag's line, what follows `DhtmlXQ` in its name, and the text up to the next tag.
fn tags(text: &str, mut line: usize) -> impl Iterator<Item = (usize, &str, &str)> {
    text.split(OPENING).enumerate().filter_map(move |(place, part)| {
        let here = line;
        line += part.matches('\n').count();
        let (name, rest) = part.split_once(']').filter(|_| place > 0)?;
        Some((here, name, rest.split(CLOSING).next()?.trim()))
    })
}

/// A page without the values of its script variables, and those values.
fn without_scripts(text: &str) -> (String, Vec<&str>) {
    let mut page = text.split(VARIABLE).next().unwrap_or_default().to_owned();
    let mut values = Vec::new();
    let mut rest = &text[page.len()..];
    while let Some(after) = rest.strip_prefix(VARIABLE) {
        let assigned = after.trim_start().strip_prefix('=').map(str::trim_start);
        let quoted = assigned.and_then(|it| it.strip_prefix(['\'', '"'])?.split_once(&it[..1]));
        let after = match quoted {
            Some((value, after)) => {
                values.extend((!value.is_empty()).then_some(value));
                after
            }
            None => {
                page += VARIABLE;
                after
            }
        };
        let end = after.find(VARIABLE).unwrap_or(after.len());
        page += &after[..end];
        rest = &after[end..];
    }
    (page, values)
}

impl<'a> Fields<'a> {
    fn get(&self, name: &str) -> &'a str {
        self.values.get(name).copied().unwrap_or_default()
    }

    fn is_game(&self) -> bool {
        ["binit", "fen", "movelist"].iter().any(|name| self.values.contains_key(name))
    }

    /// Takes the moves of a script variable: whole tags, or what one would hold.
    fn add_script(&mut self, value: &'a str) {
        let named =
            tags(value, 0).filter_map(|(_, name, value)| Some((name.strip_prefix('_')?, value)));
        self.values.extend(named.chain((!value.contains(OPENING)).then_some(("movelist", value))));
    }

    /// The lines of play by their numbers. Each has a higher one than its parent.
    fn branches(&self) -> BTreeMap<usize, Branch<'a>> {
        let list = self.get("movelist");
        let segments = list.split('[').filter_map(|segment| segment.split_once(']'));
        let fields = self
            .values
            .iter()
            .filter_map(|(name, value)| Some((name.strip_prefix("move_")?, *value)));
        let plain = list.split('[').next().map(|moves| ("0_1_0", moves));
        let branch = |(name, moves): (&str, &'a str)| {
            let numbers: Vec<usize> =
                name.split('_').map(|it| it.parse().ok()).collect::<Option<_>>()?;
            let [parent, first_ply, number] = numbers[..] else { return None };
            Some((number, Branch { parent, first_ply, moves }))
        };
        let mut branches = BTreeMap::new();
        for (number, branch) in plain.into_iter().chain(segments).chain(fields).filter_map(branch) {
            if !branch.moves.trim().is_empty() {
                branches.insert(number, branch);
            }
        }
        branches
    }

    /// A record with no moves yet. `moves` are the digits of its main line.
    fn start(&self, moves: &str) -> Result<Record, ParseError> {
        let binit = digits(self.get("binit"));
        if self.get("fen").is_empty() {
            return Ok(Record::new(start(&binit, moves, None)?, 0));
        }
        let fen = parse_game(self.get("fen"))?;
        let turn = Some(fen.position().turn());
        let pieces = Vec::from_iter(fen.position().pieces());
        if !binit.is_empty() && !start(&binit, "", turn)?.pieces().eq(pieces.iter().copied()) {
            return Err(ParseError::new(words!(
                "the position is ambiguous: its binit and its FEN differ",
                "局面有歧义：binit 与 FEN 不一致"
            )));
        }
        Ok(Record::new(set_up(&pieces, square(moves.as_bytes()), turn)?, fen.clock()))
    }

    fn record(&self) -> Result<Record, ParseError> {
        let branches = self.branches();
        let main = branches.get(&0).map_or(String::new(), |main| digits(main.moves));
        let mut record = self.start(&main)?;
        for (field, name) in TAGS {
            record.add_tag(name, &plain_text(self.get(field)));
        }
        let mut placed = Placed::default();
        placed.0.insert(0, (0, vec![0]));
        for (number, branch) in branches {
            placed.add(&mut record, number, &branch, self.line)?;
        }
        for (name, text) in &self.values {
            let Some(place) = name.strip_prefix("comment") else { continue };
            let (branch, ply) = place.split_once('_').unwrap_or(("0", place));
            let node =
                branch.parse().ok().zip(ply.parse().ok()).and_then(|(b, ply)| placed.node(b, ply));
            if node.is_none() && !text.is_empty() {
                record.add_doubt(
                    Some(self.line),
                    words!(
                        "its comment{place} has no move, and goes with the start",
                        "comment{place} 没有对应的着法，已放在起始局面上"
                    ),
                );
            }
            record.add_comment(node.unwrap_or(0), &plain_text(text));
        }
        Ok(record)
    }
}

/// For each branch so far: the ply before its first move, and its nodes from that ply on.
#[derive(Default)]
struct Placed(BTreeMap<usize, (usize, Vec<usize>)>);

impl Placed {
    fn node(&self, branch: usize, ply: usize) -> Option<usize> {
        let (before, nodes) = self.0.get(&branch)?;
        nodes.get(ply.checked_sub(*before)?).copied()
    }

    fn add(
        &mut self,
        record: &mut Record,
        number: usize,
        branch: &Branch<'_>,
        line: usize,
    ) -> Result<(), ParseError> {
        let before = branch.first_ply.wrapping_sub(1);
        let Some(mut node) = self.node(branch.parent, before) else {
            record.add_doubt(
                Some(line),
                words!(
                    "variation {number} starts from a move that is not there",
                    "变着 {number} 的起点不存在"
                ),
            );
            return Ok(());
        };
        let mut nodes = vec![node];
        for digits in digits(branch.moves).as_bytes().chunks(4) {
            let squares = square(digits).zip(digits.get(2..).and_then(square));
            let mv = squares.map(|(from, to)| Move { from, to });
            let Some(next) = mv.map(|mv| record.add_move(node, mv)).transpose()?.flatten() else {
                record.cut_by_move(node, Some(line), mv);
                break;
            };
            node = next;
            nodes.push(node);
        }
        self.0.insert(number, (before, nodes));
        Ok(())
    }
}

/// A field as a browser shows it. `||` stands for a new line.
pub fn plain_text(text: &str) -> String {
    let breaks = ["||", "<br>", "<br/>", "<br />", "<BR>"];
    let text = breaks.iter().fold(text.to_owned(), |text, mark| text.replace(mark, "\n"));
    html_escape::decode_html_entities(&text).into_owned()
}

/// A field of digits, without the breaks that a forum may have put into it.
pub fn digits(text: &str) -> String {
    fold(&plain_text(text)).replace(char::is_whitespace, "")
}

/// The games of a text that starts on this line of its file.
pub fn read(text: &str, first_line: usize) -> Vec<Entry> {
    let (page, scripts) = without_scripts(text);
    let mut games = vec![Fields::default()];
    for (line, name, value) in tags(&page, first_line) {
        let game = games.last_mut().expect("there is always one");
        let field = name.strip_prefix('_');
        let is_repeated = field.is_some_and(|field| !game.get(field).is_empty());
        if game.is_game() && (field.is_none() || is_repeated) {
            games.push(Fields::default());
        }
        if games.len() > MOST_PAGE_GAMES {
            return vec![Entry::new(Some(line), Err(too_many_games()))];
        }
        let game = games.last_mut().expect("there is always one");
        if field == Some("binit") || !game.is_game() {
            game.line = line;
        }
        game.values.extend(field.map(|field| (field, value)));
    }
    games.retain(Fields::is_game);
    if games.is_empty() && !scripts.is_empty() {
        games.push(Fields { line: first_line, ..Fields::default() });
    }

    let mut moveless: Vec<_> =
        games.iter_mut().filter(|game| game.get("movelist").is_empty()).collect();
    if !scripts.is_empty() && !moveless.is_empty() && scripts.len() != moveless.len() {
        let reason = words!(
            "the page is ambiguous: its scripts and its boards do not pair up",
            "网页有歧义：脚本与棋盘对应不上"
        );
        return vec![Entry::new(Some(first_line), Err(ParseError::new(reason)))];
    }
    moveless.iter_mut().zip(scripts).for_each(|(game, script)| game.add_script(script));
    if games.is_empty() {
        return vec![Entry::note(
            first_line,
            words!(
                "this speaks of DhtmlXQ, but has no board and no moves",
                "这里提到 DhtmlXQ，却没有棋盘和着法"
            ),
        )];
    }
    games.iter().map(|game| Entry::new(Some(game.line), game.record())).collect()
}
