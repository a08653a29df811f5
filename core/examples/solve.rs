//! Solves, encodes, proves and probes rook against king, with `canju-core` alone.
//!
//!     cargo run --release -p canju-core --example solve
//!
//! Only `main` uses `std`, to get two slices of memory and to print.

use core::convert::Infallible;
use core::error::Error;

use canju_core::file::{Cache, Extent, ReadError, Sector};
use canju_core::xiangqi::solve::{Solver, Step};
use canju_core::xiangqi::table::{Content, Holds, Query, Section, Table};
use canju_core::xiangqi::verify::{Verdict, Verifier};
use canju_core::xiangqi::work::{Arena, Host, Layout, Stop, TableFile};
use canju_core::xiangqi::{Material, Metric, Position, Wdl, codec};

const DISTANCES: Content = Content::Distances(Metric::Dtm);

/// A table's two files.
struct Files<'a> {
    results: &'a [u8],
    distances: &'a [u8],
}

/// Solves a table, and writes its files to `storage`.
fn solve<'a>(
    layout: &Layout,
    memory: &mut [u8],
    mut storage: &'a mut [u8],
) -> Result<Files<'a>, Stop> {
    let solver = Solver::new(layout, Metric::Dtm);
    // Taking the rook leaves a dead draw, so there is no smaller table to read.
    let mut arena = Arena::new(memory, solver.needs(), &|_| None)?;
    while solver.step(&mut arena)? != Step::Done {}
    Ok(Files {
        results: write(&mut arena, layout.material(), Content::Results, &mut storage)?,
        distances: write(&mut arena, layout.material(), DISTANCES, &mut storage)?,
    })
}

/// Writes one file to the start of `storage`, and takes that part from it.
fn write<'a>(
    host: &mut dyn Host,
    material: Material,
    content: Content,
    storage: &mut &'a mut [u8],
) -> Result<&'a [u8], Stop> {
    let mut length = 0;
    codec::write_file(host, material, content, &mut |piece| {
        storage.get_mut(length..length + piece.len()).ok_or(Stop::Memory)?.copy_from_slice(piece);
        length += piece.len();
        Ok(())
    })?;
    storage.split_off_mut(..length).map(|file| &*file).ok_or(Stop::Memory)
}

fn prove(layout: &Layout, memory: &mut [u8], files: &Files<'_>) -> Result<Verdict, Stop> {
    let verifier = Verifier::new(layout, Some(Metric::Dtm));
    let find = |file: TableFile| {
        let bytes = if file.content == DISTANCES { files.distances } else { files.results };
        (file.material == layout.material()).then_some(bytes)
    };
    verifier.run(&mut Arena::new(memory, verifier.needs(), &find)?)
}

/// The plies in which a position is lost, if it is.
fn probe(files: &Files<'_>, position: &Position) -> Result<Option<u32>, ReadError<Infallible>> {
    let mut sectors = [Sector::EMPTY; 2];
    let mut section = Section::EMPTY;

    let query = Query::new(position, Holds::Results);
    let mut cache = Cache::new(files.results, &mut sectors);
    let extent = Extent::new(0, &cache.header(0)?);
    let pages = &mut cache.file(extent);
    let table = Table::open(pages, query.material(), Content::Results)?;
    section.load(pages, &table, query.part())?;
    if section.wdl(pages, &table, &query)? != Wdl::Loss {
        return Ok(None);
    }

    let query = Query::new(position, Holds::Losses);
    let mut cache = Cache::new(files.distances, &mut sectors);
    let extent = Extent::new(0, &cache.header(0)?);
    let pages = &mut cache.file(extent);
    let table = Table::open(pages, query.material(), DISTANCES)?;
    section.load(pages, &table, query.part())?;
    section.plies(pages, &table, &query).map(Some)
}

fn main() -> Result<(), Box<dyn Error>> {
    let layout = Layout::new("KRK".parse()?)?;
    let to_solve = Arena::size(Solver::new(&layout, Metric::Dtm).needs());
    let to_prove = Arena::size(Verifier::new(&layout, Some(Metric::Dtm)).needs());
    let mut memory = vec![0; to_solve.max(to_prove).try_into()?];
    let mut storage = vec![0; 64 << 10];

    let files = solve(&layout, &mut memory, &mut storage)?;
    println!("solved in {} bytes of memory", memory.len());
    println!("files of {} and {} bytes", files.results.len(), files.distances.len());
    assert_eq!(prove(&layout, &mut memory, &files)?, Verdict::Sound);

    // Black's king can only step to d8, and the rook then mates from d0.
    let position: Position = "3k5/9/9/9/9/9/9/9/4K4/R8 b".parse()?;
    let plies = probe(&files, &position)?;
    println!("{position} is lost in {plies:?} plies");
    assert_eq!(plies, Some(2));
    Ok(())
}
