//! Text files, a line at a time. Lists of positions, PGN, WXF, DhtmlXQ, bare moves and lines of
//! JSON may be mixed. A table, a page or a JSON document is all that is left of its file.

mod draft;
mod loose;
mod post;
mod source;
mod tagged;

use std::collections::VecDeque;

use canju_text::language::words;
use canju_text::notation::text::quote;
use canju_text::notation::{Lines, ParseError, Ranks, parse_game_with};
use canju_text::record::Record;
use draft::{Draft, Fit, Kind};
use loose::Loose;
use post::Post;
use source::{Line, Source};
use tagged::Tagged;

use super::entry::{Content, Entries, Entry, only};
use super::limits::{MOST_BYTES, too_large};
use super::pace::Pace;
use super::table::Header;
use super::{cbf, dhtmlxq, json};

/// The most lines of prose that are taken for a list's title.
const MOST_TITLES: usize = 3;
/// The same for the head of a game that has no tags.
const MOST_HEADINGS: usize = 200;

pub struct Text<'a> {
    source: Source<'a>,
    ranks: Option<Ranks>,
    pace: Pace,
    ready: VecDeque<Entry>,
    /// The reader that has taken over the rest of the file.
    successor: Option<Entries<'a>>,
    draft: Option<Box<dyn Draft>>,
    /// The bytes that the draft has taken.
    draft_bytes: usize,
    /// The prose so far, while no position has come. It is a title only if one does.
    headings: Option<Vec<Line>>,
    /// Whether games have been met, whose files have all manner of text between them.
    has_games: bool,
}

impl<'a> Text<'a> {
    pub fn new(lines: Lines<'a>, ranks: Option<Ranks>, pace: Pace) -> Self {
        Self {
            source: Source::new(lines),
            ranks,
            pace,
            ready: VecDeque::new(),
            successor: None,
            draft: None,
            draft_bytes: 0,
            headings: Some(Vec::new()),
            has_games: false,
        }
    }

    /// Prose where a position should be.
    fn refusal(&self, line: &Line) -> Entry {
        Entry::new(
            Some(line.number),
            parse_game_with(&line.text, self.ranks).map(|game| Record::from(&game)),
        )
    }

    fn note_titles(&mut self, titles: &[Line]) {
        let note = |line: &Line| {
            Entry::note(
                line.number,
                words!("there is no position here: taken for a title", "这里没有局面：已当作标题"),
            )
        };
        self.ready.extend(titles.iter().map(note));
    }

    fn refuse_headings(&mut self) {
        let refusals: Vec<_> =
            self.headings.take().iter().flatten().map(|line| self.refusal(line)).collect();
        self.ready.extend(refusals);
    }

    fn give(&mut self, mut entries: Vec<Entry>) {
        match (self.headings.take(), entries.first_mut().map(|entry| &mut entry.content)) {
            (None, _) => {}
            (Some(titles), _) if titles.len() <= MOST_TITLES => self.note_titles(&titles),
            (Some(head), Some(Content::Record(record))) if self.has_games => {
                let lines: Vec<_> = head.iter().map(|line| line.text.trim()).collect();
                record.add_comment(0, &lines.join("\n"));
            }
            (headings, _) => {
                self.headings = headings;
                self.refuse_headings();
            }
        }
        self.ready.extend(entries);
    }

    fn finish_draft(&mut self) {
        let Some(draft) = self.draft.take() else { return };
        let finished = draft.finish(self.ranks);
        self.has_games |= finished.is_game;
        self.give(finished.entries);
        self.source.put_back(finished.unused);
    }

    fn continue_draft(&mut self, mut draft: Box<dyn Draft>, line: Line) {
        let is_first = self.draft_bytes == 0;
        self.draft_bytes += line.text.len() + 1;
        if self.draft_bytes > MOST_BYTES {
            // Where the game ends cannot be told without reading it, so the file is given up.
            self.successor = Some(only(
                Some(line.number),
                Err(too_large(words!("a game", "一局棋"), MOST_BYTES)),
            ));
            return;
        }
        let fit = draft.offer(&line);
        self.keep_draft(draft);
        match fit {
            Fit::Taken => return,
            // It would only begin the same draft again.
            Fit::Foreign if is_first => return,
            Fit::Last => {}
            Fit::Foreign => self.source.put_back(vec![line]),
        }
        self.finish_draft();
    }

    fn keep_draft(&mut self, mut draft: Box<dyn Draft>) {
        if let Some(entry) = draft.early(self.ranks) {
            self.give(vec![entry]);
        }
        self.draft = Some(draft);
    }

    fn hand_over(&mut self, successor: Entries<'a>) {
        let titles = self.headings.take().unwrap_or_default();
        self.note_titles(&titles);
        self.successor = Some(successor);
    }

    /// Hands over the file from this line on, as one text.
    fn read_document(&mut self, first: &Line, read: impl FnOnce(&str) -> Vec<Entry>) {
        let entries = match self.source.rest(first) {
            Ok(text) => Box::new(read(&text).into_iter()),
            Err(error) => only(Some(first.number), Err(error)),
        };
        self.hand_over(entries);
    }

    /// Whether a line opens a JSON value that goes on over the next ones.
    fn opens_json(&mut self, line: &Line, kind: Kind) -> bool {
        let mut next_starts =
            |start| self.source.peek().is_some_and(|next| next.starts_with(start));
        match kind {
            // A broken first line of one object a line is no document.
            Kind::Json if line.plain.starts_with('{') => {
                !line.plain.ends_with('}') && !next_starts("{")
            }
            Kind::Json => !line.plain.ends_with(']'),
            _ => line.plain == "{" && next_starts("\""),
        }
    }

    /// Hands the file over if this line, which comes before any position, begins another format.
    fn begins_document(&mut self, line: &Line, kind: Kind) -> bool {
        let ranks = self.ranks;
        let may_be_header =
            kind == Kind::Prose || kind == Kind::Nothing && line.plain.starts_with('#');
        if line.plain.starts_with('<') && !line.plain.starts_with("<!--") {
            self.read_document(line, |text| read_markup(text, line.number, ranks));
        } else if self.opens_json(line, kind) {
            self.read_document(line, |text| json::read(text, line.number, ranks));
        } else if let Some(header) = may_be_header.then(|| Header::parse(&line.text)).flatten() {
            let rows = header.rows(self.source.take_bytes(), line.number, ranks);
            self.hand_over(rows);
        }
        self.successor.is_some()
    }

    /// Reads a line that belongs to no game so far.
    fn begin(&mut self, line: Line) {
        let kind = Kind::of(&line.plain);
        if self.headings.is_some() && self.begins_document(&line, kind) {
            return;
        }
        self.draft_bytes = 0;
        let draft: Box<dyn Draft> = match kind {
            Kind::Nothing => return,
            Kind::Prose => return self.prose(line),
            Kind::Json => return self.give(json::read(&line.text, line.number, self.ranks)),
            Kind::Position => {
                self.draft_bytes = line.text.len();
                return self.keep_draft(Box::new(Loose::at_position(&line, self.pace)));
            }
            Kind::Moves
                if self.pace != Pace::Whole && !self.has_games && self.headings.is_none() =>
            {
                return self.prose(line);
            }
            Kind::Moves => Box::new(Loose::at_opening(&line, self.pace)),
            Kind::Tags | Kind::Wxf => {
                Box::new(Tagged::new(line.number, kind, self.pace == Pace::Prompt))
            }
            Kind::Dhtml => Box::new(Post::new(line.number, self.pace != Pace::Whole)),
        };
        self.continue_draft(draft, line);
    }

    fn prose(&mut self, line: Line) {
        let most = if self.pace == Pace::Whole { MOST_HEADINGS } else { MOST_TITLES };
        match &mut self.headings {
            Some(headings) if headings.len() < most => headings.push(line),
            Some(_) => {
                self.refuse_headings();
                self.ready.push_back(self.refusal(&line));
            }
            None if self.has_games => {
                let note = words!(
                    "{} is no part of a game: passed over",
                    "{} 不属于任何棋局：已略过",
                    quote(&line.plain)
                );
                self.ready.push_back(Entry::note(line.number, note));
            }
            None => self.ready.push_back(self.refusal(&line)),
        }
    }

    /// At the end of a file that has had nothing but prose.
    fn refuse_file(&mut self) {
        match self.headings.as_deref() {
            Some(all @ [first, ..]) if all.len() > MOST_TITLES => {
                let reason = words!(
                    "the text that starts {} has no position and no game",
                    "以 {} 开头的文字里没有局面，也没有棋局",
                    quote(&first.plain)
                );
                self.ready.push_back(Entry::new(Some(first.number), Err(ParseError::new(reason))));
                self.headings = None;
            }
            _ => self.refuse_headings(),
        }
    }
}

/// XML of CCBridge, or a saved page.
fn read_markup(text: &str, first_line: usize, ranks: Option<Ranks>) -> Vec<Entry> {
    if text.contains(cbf::ROOT) {
        return vec![Entry::new(None, cbf::read(text))];
    } else if text.contains("DhtmlXQ_") {
        return dhtmlxq::read(text, first_line);
    }
    let mut entries = Vec::new();
    for (line, number) in text.lines().zip(first_line..) {
        // A page is full of addresses that are no positions, but few of them have nine slashes.
        let has_board = line.split(['"', '<', '>', ' ']).any(|word| word.matches('/').count() == 9);
        let game = parse_game_with(line, ranks);
        if game.is_ok() || has_board {
            entries.push(Entry::new(Some(number), game.map(|game| Record::from(&game))));
        }
    }
    if entries.is_empty() {
        let reason = words!(
            "the page has no DhtmlXQ and no FEN, and is no CBF file",
            "网页里没有 DhtmlXQ 或 FEN，也不是 CBF 文件"
        );
        entries.push(Entry::new(Some(first_line), Err(ParseError::new(reason))));
    }
    entries
}

impl Iterator for Text<'_> {
    type Item = Entry;

    /// The next entry, as soon as the lines that decide it have been read.
    fn next(&mut self) -> Option<Entry> {
        while self.ready.is_empty() {
            if let Some(successor) = &mut self.successor {
                return successor.next();
            }
            match (self.source.next(), self.draft.take()) {
                (Some(Ok(line)), Some(draft)) => self.continue_draft(draft, line),
                (Some(Ok(line)), None) => self.begin(line),
                (None, None) => {
                    self.refuse_file();
                    break;
                }
                (bad_line, draft) => {
                    self.draft = draft;
                    self.finish_draft();
                    if let Some(Err((number, error))) = bad_line {
                        self.give(vec![Entry::new(Some(number), Err(error))]);
                    }
                }
            }
        }
        self.ready.pop_front()
    }
}
