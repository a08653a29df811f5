//! Generates the page's types. After a change to a message, run:
//!
//! ```sh
//! CANJU_RECORD=1 cargo test -p canju-page typescript
//! ```

use std::collections::BTreeMap;
use std::{env, fs};

use ts_rs::{Config, TS, TypeVisitor};

use super::*;

/// The declaration of each type that has been reached, by its name.
struct Declarations(Config, BTreeMap<String, String>);

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if T::output_path().is_some() && !self.1.contains_key(&T::ident(&self.0)) {
            let text = format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&self.0));
            self.1.insert(T::ident(&self.0), text);
            T::visit_dependencies(self);
        }
    }
}

#[test]
fn the_pages_types_are_those_of_the_messages() {
    let mut all = Declarations(Config::new().with_large_int("number"), BTreeMap::new());
    <(View, Diagram, Syllabus, Found, Exercise, Games, Study, Pgn)>::visit_generics(&mut all);
    <(Tables, Longest, Members, Builder, Missing, Illegal)>::visit_generics(&mut all);
    let lines = all.1.values().flat_map(|text| text.lines().chain([""]));
    let types = Vec::from_iter(lines.map(str::trim_end)).join("\n");
    let text = format!("// Generated from src/messages by src/messages/typescript.rs.\n\n{types}");

    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/site/messages.d.ts");
    if env::var_os("CANJU_RECORD").is_some() {
        fs::write(path, &text).unwrap();
    }
    let is_current = fs::read_to_string(path).unwrap().lines().eq(text.lines());
    assert!(is_current, "{path} is out of date: run this test with CANJU_RECORD=1");
}
