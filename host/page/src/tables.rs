//! The tables that are there.

use canju_report::strings;
use canju_tables::generate::Under;
use canju_tables::{Color, Material, Metric, Wins};

use crate::messages::{Longest, Problem, Table, Tables};
use crate::question::{Failure, Question};

pub fn tables(question: &Question<'_>) -> Result<Tables, Failure> {
    let table = |material: Material| {
        let metrics = [Metric::Dtm, Metric::Dtc].into_iter();
        Table {
            material: material.to_string(),
            metrics: metrics
                .filter(|&it| question.tables.has(material, it))
                .map(Into::into)
                .collect(),
            needs: strings(Under::Needed.one_capture(material)),
        }
    };
    Ok(Tables { tables: question.tables.materials()?.into_iter().map(table).collect() })
}

pub fn longest(question: &Question<'_>) -> Result<Longest, Failure> {
    let material = question.material()?;
    let wins = |winner| question.tables.wins(material, question.metric(), winner);
    let [red, black] = Color::ALL.map(wins);
    let (_, position) = Wins::longer(&[red?, black?]).ok_or(Problem::AllDrawn)?;
    Ok(Longest { fen: position.to_string() })
}
