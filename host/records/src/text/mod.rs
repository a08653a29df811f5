//! Text files, a line at a time. Lists of positions, games in any of the formats and lines of JSON
//! may be mixed. A table, a page or a JSON document is all that is left of its file.

mod diagram;
mod dpxq;
mod draft;
mod headings;
mod kind;
mod loose;
mod post;
mod source;
mod tagged;

use std::collections::VecDeque;
use std::iter::once;

use canju_text::language::words;
use canju_text::notation::position::read_game;
use canju_text::notation::text::quote;
use canju_text::notation::{LONGEST, Lines, Ranks};
use canju_text::record::Record;
use dpxq::Dpxq;
use draft::{Draft, Fit};
use kind::Kind;
use loose::Loose;
use post::{DhjPost, Post};
use source::{Line, Source};
use tagged::Tagged;

use super::entry::{Content, Entries, Entry, Sort, only};
use super::limits::{MOST_BYTES, too_large};
use super::pace::Pace;
use super::table::Header;
use super::{cbf, dhjhtmlxq, dhtmlxq, json, pengfei, web_page};

/// The most lines of prose that are taken for a list's title.
const MOST_TITLES: usize = 3;
/// The same for the head of a game that has no tags.
const MOST_HEADINGS: usize = 200;

pub struct Text<'a> {
    source: Source<'a>,
    ranks: Option<Ranks>,
    pace: Pace,
    ready: VecDeque<Entry>,
    /// The reader that has taken over the rest of the file, or a line of it.
    successor: Option<Entries<'a>>,
    draft: Option<Box<dyn Draft>>,
    /// The bytes that the draft has taken.
    draft_bytes: usize,
    /// The prose so far, while no position has come. It is a title only if one does.
    headings: Option<Vec<Line>>,
    /// Whether games have been met, whose files have all manner of text between them.
    has_games: bool,
    /// The start of the latest line of prose, unless a game has begun since.
    title: String,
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
            title: String::new(),
        }
    }

    /// Prose where a position should be.
    fn refusal(&self, line: &Line) -> Entry {
        // The start of a long line says as much, unless there may be a board further on.
        let end = line
            .text
            .char_indices()
            .nth(LONGEST)
            .filter(|_| line.text.matches('/').nth(8).is_none());
        let text = end.map_or(&*line.text, |(end, _)| &line.text[..end]);
        match read_game(text, self.ranks, None) {
            Ok(game) => Entry::new(Some(line.number), Ok(Record::from(&game))),
            Err(error) => Entry::new(Some(line.number), Err(error)).of_sort(Sort::Prose),
        }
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
                for (name, value) in lines.into_iter().filter_map(headings::split) {
                    if let Some(name) =
                        headings::tag_name(name).filter(|it| record.tag(it).is_none())
                    {
                        record.add_tag(name, value);
                    }
                }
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
            drop(self.source.take_pieces());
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

    /// Hands over the file from this line on, as XML or a saved page.
    fn read_markup(&mut self, first: Line) {
        let number = first.number;
        let entries: Entries<'a> = match self.source.rest(first) {
            Err(error) => only(Some(number), Err(error)),
            Ok(text) if text.contains(cbf::ROOT) => only(None, cbf::read(&text)),
            Ok(text) if text.contains("DhtmlXQ_") => {
                Box::new(dhtmlxq::read(&text, number).into_iter())
            }
            Ok(text) if dhjhtmlxq::is_mentioned(&text) => {
                Box::new(dhjhtmlxq::read(&text, number).into_iter())
            }
            Ok(text) if pengfei::is_mentioned(&text) => pengfei::read(text),
            Ok(text) => web_page::read(text, number, self.ranks),
        };
        self.hand_over(entries);
    }

    /// Hands over the rest of the file as JSON, after a line of it that has been read.
    fn read_json(&mut self, number: usize, first: Option<String>) {
        let pieces = first.map(|text| Ok(text + "\n")).into_iter().chain(self.source.take_pieces());
        self.hand_over(json::read(pieces, number, None, self.ranks));
    }

    /// Whether a line opens a JSON value that goes on over the next ones.
    fn opens_json(&mut self, line: &Line, kind: Kind) -> bool {
        let mut next_starts =
            |start| self.source.look_ahead(|next| Some(next.starts_with(start))) == Some(true);
        match kind {
            // A broken first line of one object a line is no document.
            Kind::Json if line.plain.starts_with('{') => {
                let opens_list = line.plain.matches('[').count() > line.plain.matches(']').count();
                !line.plain.ends_with('}') && (opens_list || !next_starts("{"))
            }
            Kind::Json => !line.plain.ends_with(']'),
            _ => line.plain == "{" && next_starts("\""),
        }
    }

    /// Hands the file over if this line, which comes before any position, begins another format.
    /// Otherwise it gives the line back.
    fn begin_document(&mut self, line: Line, kind: Kind) -> Option<Line> {
        let may_be_header =
            kind == Kind::Prose || kind == Kind::Nothing && line.plain.starts_with('#');
        if line.plain.starts_with('<') && !line.plain.starts_with("<!--") {
            self.read_markup(line);
        } else if self.opens_json(&line, kind) {
            self.read_json(line.number, Some(line.text));
        } else if let Some(header) = may_be_header.then(|| Header::parse(&line.text)).flatten() {
            let is_position = |row: &str| Some(Kind::of(row) == Kind::Position);
            let has_positions =
                header.has_move_rows() && self.source.look_ahead(is_position) == Some(true);
            let rows = header.read(
                Box::new(self.source.take_pieces()),
                line.number,
                has_positions,
                self.ranks,
            );
            self.hand_over(rows);
        } else {
            return Some(line);
        }
        None
    }

    /// Whether a line of prose is the first of dpxq's text.
    fn opens_dpxq(&mut self, plain: &str) -> bool {
        // Whoever writes a position to a pipe may be waiting for its answer.
        let ends_search = |kind: Kind| {
            kind.is_marked()
                || kind == Kind::Moves
                || kind == Kind::Position && self.pace != Pace::Whole
        };
        let mut positions = 0;
        let finds_mark = |next: &str| {
            let kind = Kind::of(next);
            positions += usize::from(kind == Kind::Position);
            let is_over = ends_search(kind) || positions > 1 || dpxq::is_title(next);
            (is_over || dpxq::is_main_mark(next)).then_some(!is_over)
        };
        dpxq::is_main_mark(plain)
            || dpxq::is_heading(plain) && self.source.look_ahead(finds_mark) == Some(true)
    }

    /// Whether a line of prose stands at the top of a diagram.
    fn opens_diagram(&mut self, plain: &str) -> bool {
        let mut captions = 0;
        let finds_row = |next: &str| {
            captions += 1;
            (!diagram::is_caption(next) || captions > 3).then(|| diagram::is_row(next))
        };
        diagram::is_caption(plain) && self.source.look_ahead(finds_row) == Some(true)
    }

    /// Reads a line that belongs to no game so far, and so chooses the format of the next.
    fn begin(&mut self, line: Line) {
        let kind = Kind::of(&line.plain);
        let line =
            if self.headings.is_some() { self.begin_document(line, kind) } else { Some(line) };
        let Some(line) = line.filter(|_| kind != Kind::Nothing) else { return };
        let title = std::mem::take(&mut self.title);
        self.draft_bytes = 0;
        let draft: Box<dyn Draft> = match kind {
            Kind::Prose if self.opens_dpxq(&line.plain) => Box::new(Dpxq::new(line.number)),
            Kind::Prose if self.opens_diagram(&line.plain) => {
                Box::new(Loose::at_diagram(&line, &title, self.pace))
            }
            Kind::Diagram => Box::new(Loose::at_diagram(&line, &title, self.pace)),
            Kind::Nothing | Kind::Prose => return self.prose(line),
            Kind::Pengfei => return self.read_markup(line),
            Kind::Json => {
                self.give(Vec::new());
                let entries =
                    json::read(once(Ok(line.text)), line.number, Some(line.number), self.ranks);
                self.successor = Some(entries);
                return;
            }
            Kind::Position => {
                self.draft_bytes = line.text.len();
                return self.keep_draft(Box::new(Loose::at_position(line, self.pace)));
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
            Kind::Dhj => Box::new(DhjPost::new(line.number)),
        };
        self.continue_draft(draft, line);
    }

    fn prose(&mut self, line: Line) {
        self.title = line.plain.chars().take(100).collect();
        let most = if self.pace == Pace::Whole { MOST_HEADINGS } else { MOST_TITLES };
        match &mut self.headings {
            Some(headings) if headings.len() < most && line.text.len() <= LONGEST => {
                headings.push(line)
            }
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
}

impl Iterator for Text<'_> {
    type Item = Entry;

    /// The next entry, as soon as the lines that decide it have been read.
    fn next(&mut self) -> Option<Entry> {
        while self.ready.is_empty() {
            if let Some(entry) = self.successor.as_mut().and_then(Iterator::next) {
                return Some(entry);
            }
            self.successor = None;
            // A document of JSON may be all on one line, which is then never held.
            if self.headings.is_some()
                && self.draft.is_none()
                && let Some((number, start)) = self.source.long_line()
                && Kind::of(&start) == Kind::Json
            {
                self.read_json(number, None);
                continue;
            }
            match (self.source.next(), self.draft.take()) {
                (Some(Ok(line)), Some(draft)) => self.continue_draft(draft, line),
                (Some(Ok(line)), None) => self.begin(line),
                (None, None) => {
                    self.refuse_headings();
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
