//! The WebAssembly module behind the static page. `site/module.js` is its other half.
//!
//! It has one call, JSON in and JSON out, so it needs no generated bindings and no tool to make them.

#![cfg(target_family = "wasm")]

mod browser;

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

use browser::Storage;
use canju_page::{self as page, Question};
use canju_tables::generate::solve_in_memory;
use canju_tables::store::Vault;
use canju_tables::{Error, Metric, Tablebase};
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Deserialize)]
struct Request {
    route: String,
    parameters: HashMap<String, String>,
}

thread_local! {
    static TABLES: RefCell<Tablebase> = RefCell::new(Tablebase::in_vault(Arc::new(Storage)));
}

fn solve(tables: &Tablebase, parameters: &HashMap<String, String>) -> Option<Value> {
    let material = parameters.get("material")?.parse().ok()?;
    let metric = if parameters.get("metric")? == "dtc" { Metric::Dtc } else { Metric::Dtm };
    Some(match solve_in_memory(tables, material, metric, &browser::advance) {
        Ok(files) => {
            files.iter().for_each(|(name, bytes)| browser::keep(name, bytes));
            json!({})
        }
        Err(Error::Damaged { path, .. } | Error::Io { path, .. }) => {
            json!({"error": "a smaller table is damaged", "trouble": {"kind": "damaged", "file": path}})
        }
        Err(error) => json!({"error": error.to_string()}),
    })
}

fn answer(Request { route, parameters }: &Request, file: &[u8]) -> Option<String> {
    let vault: Arc<dyn Vault> = Arc::new(Storage);
    TABLES.with_borrow_mut(|tables| match route.as_str() {
        // The files have changed, so those that are open must be let go.
        "forget" => {
            *tables = Tablebase::in_vault(vault);
            Some("{}".to_owned())
        }
        "inspect" => Some(page::tables_in(&vault, parameters.get("file")?).to_string()),
        "solve" => solve(tables, parameters).map(|answer| answer.to_string()),
        _ => Question { tables, parameters, file, may_name_paths: true, report: &|_| {} }
            .answer(route),
    })
}

/// Answers the request that the browser is holding. The arguments are its bytes, and its file's.
#[allow(unsafe_code, reason = "the name is this module's only export")]
#[unsafe(no_mangle)]
pub extern "C" fn call(request_bytes: usize, file_bytes: usize) {
    let input = browser::input(request_bytes + file_bytes);
    let (request, file) = input.split_at(request_bytes);
    let answer = serde_json::from_slice(request).ok().and_then(|request| answer(&request, file));
    browser::reply(
        &answer.unwrap_or_else(|| json!({"error": "the question makes no sense"}).to_string()),
    );
}
