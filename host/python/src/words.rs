//! The words that stand for choices in Python. They are those of the command's flags.

use canju::notation::{Notation, parse_material};
use canju::{Color, Detail, Material, Metric, Rulebook, Rules, Wdl};
use pyo3::PyResult;

use crate::errors::invalid_input;

pub fn choose<T: Copy>(what: &str, word: &str, choices: &[(&str, T)]) -> PyResult<T> {
    let chosen = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(word));
    chosen.map(|&(_, value)| value).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|&(name, _)| name).collect();
        invalid_input(format!("the {what} {word:?} is not one of: {}", names.join(", ")))
    })
}

/// A metric, or none for results alone.
pub fn distances(word: &str) -> PyResult<Option<Metric>> {
    choose("metric", word, &[("dtm", Some(Metric::Dtm)), ("dtc", Some(Metric::Dtc)), ("wdl", None)])
}

pub fn detail(word: Option<&str>) -> PyResult<Detail> {
    word.map_or(Ok(Detail::Most), |word| distances(word).map(Detail::from))
}

pub fn rules(word: &str) -> PyResult<Rules> {
    choose("rule set", word, &[("axf-1", Rules::Axf1), ("no-fouls", Rules::NoFouls)])
}

pub fn rulebook(word: &str) -> PyResult<Rulebook> {
    choose("rule book", word, &[("axf-1", Rulebook::Axf1), ("wxf", Rulebook::Wxf)])
}

pub fn notation(word: &str) -> PyResult<Notation> {
    let choices = [
        ("iccs", Notation::Iccs),
        ("wxf", Notation::Wxf),
        ("chinese", Notation::Chinese),
        ("vietnamese", Notation::Vietnamese),
    ];
    choose("notation", word, &choices)
}

pub fn result(word: &str) -> PyResult<Wdl> {
    choose("result", word, &[("win", Wdl::Win), ("draw", Wdl::Draw), ("loss", Wdl::Loss)])
}

pub fn side(word: &str) -> PyResult<Color> {
    choose("side", word, &Color::ALL.map(|color| (side_name(color), color)))
}

pub fn side_name(color: Color) -> &'static str {
    if color == Color::Red { "red" } else { "black" }
}

pub fn material(text: &str) -> PyResult<Material> {
    parse_material(text).map_err(invalid_input)
}
