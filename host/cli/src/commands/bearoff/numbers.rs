//! Chances and equities, written for people.

use canju_tables::bearoff::Chance;

fn or_unknown(text: Option<String>) -> String {
    text.unwrap_or_else(|| "unknown".to_owned())
}

pub(super) fn percent(chance: Option<Chance>) -> String {
    or_unknown(chance.map(|chance| format!("{:.4}%", 100.0 * chance.to_f64())))
}

pub(super) fn decimal(number: Option<f64>) -> String {
    or_unknown(number.map(|number| format!("{number:.3}")))
}

pub(super) fn signed(equity: Option<f64>) -> String {
    or_unknown(equity.map(|equity| format!("{equity:+.4}")))
}
