//! Fails if modules of one crate import each other, directly or round a longer circle. Cargo already
//! forbids that between crates. The arguments are the crates' root files.
//!
//! A name counts for the file that defines it, whatever passes it on. A module's children are parts of
//! it, so they may use it and it them; but no two modules side by side, each with all that is in it,
//! may depend on each other.

mod modules;

use std::collections::BTreeMap;
use std::error::Error;
use std::path::Path;
use std::process::ExitCode;

use modules::{Module, Names};
use petgraph::algo::tarjan_scc;
use petgraph::graph::DiGraph;

type Modules = BTreeMap<Names, Module>;

/// The module that defines what a path names in the module `at`. For a name that is not the crate's
/// own, it is the last module that passes it on.
fn home(modules: &Modules, mut at: Names, path: &[String]) -> Names {
    for (step, name) in path.iter().enumerate() {
        let child = [&at[..], std::slice::from_ref(name)].concat();
        match name.as_str() {
            "crate" => at.clear(),
            "self" => {}
            "super" => drop(at.pop()),
            _ if modules.contains_key(&child) => at = child,
            // A `use` whose path starts with its own name is of another crate.
            _ => match modules[&at].aliases.get(name).filter(|it| it[0] != *name) {
                Some(alias) => return home(modules, at, &[alias, &path[step + 1..]].concat()),
                None => break,
            },
        }
    }
    at
}

/// For each circle, the imports that make it.
fn circles(modules: &Modules) -> Vec<Vec<String>> {
    let mut graph = DiGraph::new();
    let nodes: BTreeMap<_, _> = modules.keys().map(|it| (&it[..], graph.add_node(()))).collect();
    for (from, module) in modules {
        for path in &module.needs {
            let to = home(modules, from.clone(), path);
            if let Some(fork) = from.iter().zip(&to).position(|(one, other)| one != other) {
                let import = format!("{} uses {}", from.join("::"), to.join("::"));
                graph.update_edge(nodes[&from[..=fork]], nodes[&to[..=fork]], import);
            }
        }
    }
    let imports_within = |circle: Vec<_>| {
        let is_within = |edge: &_| {
            let (from, to) = graph.edge_endpoints(*edge).expect("the edge is the graph's");
            circle.contains(&from) && circle.contains(&to)
        };
        graph.edge_indices().filter(is_within).map(|edge| graph[edge].clone()).collect()
    };
    tarjan_scc(&graph).into_iter().filter(|it| it.len() > 1).map(imports_within).collect()
}

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let mut status = ExitCode::SUCCESS;
    for root in std::env::args().skip(1) {
        let modules = modules::read(Path::new(&root))?;
        println!("{root}: {} modules", modules.len());
        for circle in circles(&modules) {
            eprintln!("error: modules of {root} import each other:\n    {}", circle.join("\n    "));
            status = ExitCode::FAILURE;
        }
    }
    Ok(status)
}

#[test]
fn a_circle_is_found_through_re_exports_and_children() {
    let circles_with = |last: &str| {
        let dir = tempfile::tempdir().unwrap();
        std::fs::create_dir(dir.path().join("b")).unwrap();
        for (name, text) in [
            ("lib.rs", "mod a; mod b; mod c; pub use a::A; pub use c::C as Last;"),
            ("a.rs", "use crate::b::B; pub struct A(B);"),
            ("b/mod.rs", "mod inner; pub struct B(inner::Inner);"),
            ("b/inner.rs", "use super::B; pub struct Inner(crate::Last);"),
            ("c.rs", last),
        ] {
            std::fs::write(dir.path().join(name), text).unwrap();
        }
        circles(&modules::read(&dir.path().join("lib.rs")).unwrap())
    };
    assert!(circles_with("pub struct C; #[cfg(test)] mod tests { use crate::A; }").is_empty());
    let circle = ["a uses b", "b::inner uses c", "c uses a"];
    assert_eq!(circles_with("use super::{A}; pub struct C;"), [circle]);
}
