//! The named endings of the manuals, and the materials among them that have exercises.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use canju_tables::generate::Cost;
use canju_tables::{Color, Material, Position, Wdl};

use crate::messages::{Ending, Found, Syllabus, Task, Topic};
use crate::question::Question;
use crate::search::{Closeness, Search};

/// A row of endings.tsv.
struct Row {
    name: &'static str,
    book: &'static str,
    claims_a_win: bool,
    fen: &'static str,
    position: Position,
    result: Option<Wdl>,
    plies: Option<u32>,
}

static ROWS: LazyLock<Vec<Row>> = LazyLock::new(|| {
    let row = |line: &'static str| {
        let cells: Vec<_> = line.split('\t').collect();
        let is_named = |result: &Wdl| cells.get(4) == Some(&&*result.to_string());
        Row {
            name: cells[0],
            book: cells[1],
            claims_a_win: cells[2].starts_with("win"),
            fen: cells[3],
            position: cells[3].parse().expect("a test reads endings.tsv"),
            result: [Wdl::Win, Wdl::Draw, Wdl::Loss].into_iter().find(is_named),
            plies: cells.get(5).and_then(|plies| plies.parse().ok()),
        }
    };
    include_str!("endings.tsv").lines().filter(|line| !line.starts_with('#')).map(row).collect()
});

impl Row {
    /// The true result for the stronger side, if it is known.
    fn for_the_stronger(&self) -> Option<Wdl> {
        let material = self.position.material();
        let stronger = if material == material.canonical() { Color::Red } else { Color::Black };
        self.result.map(|it| if self.position.turn() == stronger { it } else { it.reversed() })
    }
}

/// Endings that are too basic for the manuals to name, with the results that they have.
const BASIC: [(&str, &[Wdl]); 4] = [
    ("KRKAA", &[Wdl::Win]),
    ("KRKBB", &[Wdl::Win]),
    ("KRKN", &[Wdl::Win, Wdl::Draw]),
    ("KRKC", &[Wdl::Win]),
];

/// A material has exercises to win if the stronger side wins one of its diagrams. If another is drawn,
/// the defender can go right or wrong, so it has exercises to hold as well.
fn topics() -> Vec<Topic> {
    let basic = BASIC.map(|(name, results)| (name.parse().expect("a material"), results.to_vec()));
    let mut results = BTreeMap::<Material, Vec<Wdl>>::from(basic);
    for row in ROWS.iter() {
        let material = row.position.material().canonical();
        results.entry(material).or_default().extend(row.for_the_stronger());
    }
    let topic = |(material, results): (Material, Vec<Wdl>)| {
        let holding = results.contains(&Wdl::Draw).then_some(Task::Draw);
        let tasks = [Task::Win].into_iter().chain(holding).collect();
        let positions = Cost::positions_of(material).filter(|_| results.contains(&Wdl::Win))?;
        Some(Topic { material: material.to_string(), positions, tasks })
    };
    let mut topics: Vec<_> = results.into_iter().filter_map(topic).collect();
    topics.sort_by_key(|topic| topic.positions);
    topics
}

pub fn list() -> Syllabus {
    let ending = |row: &Row| Ending {
        name: row.name,
        book: row.book,
        fen: row.fen,
        material: row.position.material().to_string(),
        positions: Cost::positions_of(row.position.material()),
        result: row.result.map(Into::into),
        plies: row.plies,
        differs: row.result.is_some_and(|result| row.claims_a_win == (result == Wdl::Draw)),
    };
    Syllabus { endings: ROWS.iter().map(ending).collect(), topics: topics() }
}

fn find(text: &str) -> Vec<usize> {
    let search = Search::new(text);
    let closeness = |(place, row): (usize, &Row)| {
        let material = row.position.material();
        // Of those that only add defenders, the ones that add fewest are nearest.
        let closeness = search.closeness(row.name, material)?;
        Some((closeness, (closeness == Closeness::Attackers).then(|| material.men()), place))
    };
    let mut found: Vec<_> = ROWS.iter().enumerate().filter_map(closeness).collect();
    found.sort();
    found.into_iter().map(|(.., place)| place).collect()
}

pub fn search(question: &Question<'_>) -> Found {
    Found { places: find(question.text("text")) }
}

#[cfg(test)]
mod tests {
    use super::{ROWS, find};

    #[test]
    fn endings_are_found_as_players_speak_of_them() {
        for (text, first) in [
            ("马擒单士", "KNKA"),
            ("馬擒單士", "KNKA"),
            ("单车对士象全", "KRKAABB"),
            ("车炮胜单车", "KRCKR"),
            ("車炮勝單車", "KRCKR"),
            ("单车难破士象全", "KRKAABB"),
            ("士象全和单车", "KRKAABB"),
            ("rook vs horse and two advisors", "KRKAAN"),
            ("Chariot and cannon v. chariot", "KRCKR"),
            ("a knight against 2 guards", "KNKAA"),
            ("rook against all defenders", "KRKAABB"),
            ("krckr", "KRCKR"),
        ] {
            let found = find(text).first().map(|&it| ROWS[it].position.material().canonical());
            assert_eq!(found, first.parse().ok(), "{text}");
        }
    }

    #[test]
    fn one_side_or_a_part_of_a_name_is_enough() {
        let names = |text| Vec::from_iter(find(text).into_iter().map(|it| ROWS[it].name));
        for text in ["单车", "單車", "rook", "士象全"] {
            assert!(names(text).contains(&"一车和士象全"), "{text}");
        }
        // The manuals give this ending only with defenders.
        let found =
            find("rook vs horse").into_iter().map(|it| ROWS[it].position.material().canonical());
        let found = Vec::from_iter(found.map(|it| it.to_string().replace(['A', 'B'], "")));
        assert!(found.len() > 3 && found.iter().all(|it| it == "KRKN"), "{found:?}");
        assert!(!names("单车").contains(&"一马胜单士"));
        assert!(names("巧胜").iter().all(|name| name.contains("巧胜")) && names("巧勝").len() > 99);
        assert_eq!(names("").len(), ROWS.len());
        assert!(names("没有这个").is_empty() && names("queen vs rook").is_empty());
    }
}
