//! Finding a position's IDs in the text that programs copy around them.

use super::PositionError::{self, Syntax};
use super::{Setup, ogid};

const SEVERAL: PositionError = Syntax("the text holds more than one position");

/// The position in a text, or what is wrong with it. `None` if nothing in it looks like an ID.
pub(super) fn find(text: &str) -> Option<Result<Setup, PositionError>> {
    // Some pages give a position both ways. The XGID says more, such as whether beavers are on.
    let agree = |first: Found, second: Found| match (first, second) {
        (Some(Ok(first)), Some(Ok(second))) if first.board != second.board => Some(Err(SEVERAL)),
        _ => first.or(second),
    };
    let ogid = only(fielded(text, "OGID").filter(|word| ogid::is_ogid(word)).map(Setup::from_ogid));
    // An OGID's list of fourteen chequers would pass for a Position ID.
    let has_other_ids = ogid.is_none() || labelled(text, "Position").next().is_some();
    agree(agree(xgid(text), ogid), has_other_ids.then(|| gnubg_ids(text)).flatten())
}

type Found = Option<Result<Setup, PositionError>>;

/// The words that may be IDs with fields, each without a label before a colon.
fn fielded<'t>(text: &'t str, name: &'t str) -> impl Iterator<Item = &'t str> {
    let words = text.split(|c: char| !(c.is_ascii_alphanumeric() || "-:".contains(c)));
    words.map(move |word| match word.split_once(':') {
        Some((label, rest)) if label.eq_ignore_ascii_case(name) => rest,
        _ => word,
    })
}

/// The one value among `found`, however often it is repeated.
fn only<T: PartialEq>(
    mut found: impl Iterator<Item = Result<T, PositionError>>,
) -> Option<Result<T, PositionError>> {
    Some(found.next()?.and_then(|first| {
        found.try_fold(first, |first, next| if next? == first { Ok(first) } else { Err(SEVERAL) })
    }))
}

fn xgid(text: &str) -> Option<Result<Setup, PositionError>> {
    // A board's drawing has long runs of dashes too, but no fields after them.
    let is_xgid = |word: &&str| {
        word.matches(':').count() > 2 && word.find(':').is_some_and(|length| length > 20)
    };
    only(fielded(text, "XGID").filter(is_xgid).map(Setup::from_xgid))
}

/// The runs of Base64 digits.
fn runs(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !(c.is_ascii_alphanumeric() || "+/".contains(c)))
        .filter(|run| !run.is_empty())
}

/// Whether a run can be a Match ID, and is not a word or a name of twelve letters. The last digit
/// of an ID holds its bits 64 to 69, of which those from 67 are unused.
fn is_match_id(run: &str) -> bool {
    let is_word = run.bytes().skip(1).all(|byte| !byte.is_ascii_uppercase());
    run.len() == 12 && !is_word && run.ends_with(|c| ('A'..='H').contains(&c))
}

/// The run after a label such as `Match ID :`, which must be that ID whatever it looks like.
fn labelled<'t>(text: &'t str, label: &'t str) -> impl Iterator<Item = &'t str> {
    let triples = runs(text).zip(runs(text).skip(1)).zip(runs(text).skip(2).chain([""]));
    triples
        .filter(move |((name, id), _)| {
            name.eq_ignore_ascii_case(label) && id.eq_ignore_ascii_case("ID")
        })
        .map(|(_, run)| run)
}

fn gnubg_ids(text: &str) -> Option<Result<Setup, PositionError>> {
    let is_position_id = |run: &&str| run.len() == 14 && Setup::from_id_pair(run, None).is_ok();
    let positions = labelled(text, "Position").chain(runs(text).filter(is_position_id));
    let checked = positions.map(|run| Setup::from_id_pair(run, None).map(|_| run));
    Some(only(checked)?.and_then(|position| {
        // A Match ID that has been cut short must not turn a match into a money game.
        let attached = text.split(position).skip(1).filter_map(|after| {
            let after = after.trim_start_matches('=');
            let run = runs(after).next()?;
            let gap = after[..after.find(run)?].trim_matches([' ', '\t']);
            let is_alone = runs(text).count() == 2;
            (gap == ":" || (gap.is_empty() && is_alone)).then_some(run)
        });
        let states = labelled(text, "Match").chain(attached);
        let state = match only(states.map(Ok)) {
            None => only(runs(text).filter(|run| is_match_id(run)).map(Ok)),
            named => named,
        };
        Setup::from_id_pair(position, state.transpose()?)
    }))
}
