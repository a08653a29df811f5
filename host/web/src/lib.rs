//! The WebAssembly module behind the static page. `host/page/site/browser/module.js` is its other half.
//!
//! It has one call, JSON in and JSON out, so it needs no generated bindings and no tool to make them.

#![cfg(target_family = "wasm")]

mod browser;

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use browser::Storage;
use canju_page::Question;
use canju_page::messages::{Member, Members};
use canju_tables::generate::solve_in_memory;
use canju_tables::store::{self, Vault};
use canju_tables::{Error, Material, Tablebase};
use serde::Deserialize;

#[derive(Deserialize)]
struct Request {
    route: String,
    parameters: HashMap<String, String>,
}

thread_local! {
    static TABLES: RefCell<Tablebase> = RefCell::new(Tablebase::in_vault(Arc::new(Storage)));
}

/// Hands a new table's files to the page, and lists them.
fn solve(question: &Question<'_>, material: Material) -> Result<Vec<(String, Range<u64>)>, Error> {
    let files = solve_in_memory(question.tables, material, question.metric(), &browser::advance)?;
    files.iter().for_each(|(name, bytes)| browser::keep(name, bytes));
    Ok(files.into_iter().map(|(name, bytes)| (name, 0..bytes.len() as u64)).collect())
}

fn answer(tables: &Tablebase, request: &Request, file: &[u8]) -> Option<String> {
    let Request { route, parameters } = request;
    let is_far = &|material: Material| browser::is_far(&material.canonical().to_string());
    let question =
        Question { tables, parameters, file, may_name_paths: true, is_far, report: &|_| {} };
    let vault: Arc<dyn Vault> = Arc::new(Storage);
    let files = match route.as_str() {
        "inspect" => store::tables_in(&vault, parameters.get("file")?),
        "catalogue" => store::catalogue_of(&vault, parameters.get("file")?),
        "solve" => solve(&question, parameters.get("material")?.parse().ok()?),
        _ => return canju_page::answer(&question, route),
    };
    let member = |(name, Range { start, end })| Member { name, start, end };
    match files {
        Ok(files) => {
            serde_json::to_string(&Members { files: files.into_iter().map(member).collect() })
        }
        Err(error) => serde_json::to_string(&question.trouble(&error)),
    }
    .ok()
}

/// Lets go of the files that are open, since the page's files have changed.
#[allow(unsafe_code, reason = "no other export has this name")]
#[unsafe(no_mangle)]
pub extern "C" fn forget() {
    TABLES.set(Tablebase::in_vault(Arc::new(Storage)));
}

/// Answers the request that the browser is holding. The arguments are its bytes, and its file's.
/// A request that makes no sense gets no reply.
#[allow(unsafe_code, reason = "no other export has this name")]
#[unsafe(no_mangle)]
pub extern "C" fn call(request_bytes: usize, file_bytes: usize) {
    let input = browser::input(request_bytes + file_bytes);
    let (request, file) = input.split_at(request_bytes);
    if let Ok(request) = serde_json::from_slice(request)
        && let Some(answer) = TABLES.with_borrow(|tables| answer(tables, &request, file))
    {
        browser::reply(&answer);
    }
}
