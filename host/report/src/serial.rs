//! Writing the JSON that scripts rely on. Each object is a struct beside what it describes, whose
//! fields may be added to, but never renamed or dropped.

use serde::Serialize;

/// An object on one line, without the line's end.
pub fn to_json(object: &impl Serialize) -> String {
    serde_json::to_string(object).expect("these objects have only strings for keys")
}

/// Each item as it prints.
pub fn strings<T: ToString>(items: impl IntoIterator<Item = T>) -> Vec<String> {
    items.into_iter().map(|item| item.to_string()).collect()
}
