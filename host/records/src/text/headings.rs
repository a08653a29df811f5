//! The lines of `name: value` above a game that Chinese programs have saved as text.

/// The names that PGN has others for.
const TAGS: [(&str, &str); 12] = [
    ("标题 標題", "Title"),
    ("赛事 賽事", "Event"),
    ("轮次 輪次", "Round"),
    ("日期", "Date"),
    ("地点 地點", "Site"),
    ("红方 紅方", "Red"),
    ("黑方", "Black"),
    ("结果 結果", "Result"),
    ("布局 佈局", "Opening"),
    ("评论 評論", "Annotator"),
    ("作者", "Author"),
    ("红方团体 紅方團體", "RedTeam"),
];

/// The most characters of a name. What is longer is a sentence.
const LONGEST_NAME: usize = 6;

/// A line's name and value.
pub fn split(text: &str) -> Option<(&str, &str)> {
    let (name, value) = text.split_once([':', '：'])?;
    let name = name.trim_matches(|letter: char| letter.is_whitespace() || letter == '\u{feff}');
    let is_name = name.chars().nth(LONGEST_NAME).is_none() && name.chars().all(char::is_alphabetic);
    (is_name && !name.is_empty()).then(|| (name, value.trim()))
}

/// PGN's name for a heading.
pub fn tag_name(name: &str) -> Option<&'static str> {
    TAGS.iter().find(|(names, _)| names.split(' ').any(|known| known == name)).map(|(_, tag)| *tag)
}
