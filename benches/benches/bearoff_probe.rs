//! Warm probes of bearoff files in both formats, beside GNU Backgammon's own `BearoffEval`.
//!
//! `$GNUBG_LIBRARY` names a shared library that exports it and `BearoffInit`. Both programs get the
//! same random positions, one after another, and give the chances of winning and of gammons.

use std::env;
use std::ffi::{CString, c_char, c_int, c_uint, c_void};
use std::hint::black_box;
use std::path::Path;
use std::process::ExitCode;
use std::time::Instant;

use canju::bearoff::{Board, Cube, Format, Generator, Holds, Shape, Side, Tables};
use canju_core::bearoff::rank;
use libloading::Library;

/// Few enough positions for the processor's cache; too many; and too many for canju's own.
const POSITIONS: [usize; 3] = [500, 50_000, 1_000_000];
const ROUNDS: usize = 11;

/// A position as gnubg takes it: the opponent's chequers on each point, then the roller's.
type TanBoard = [[c_uint; 25]; 2];

type Init = unsafe extern "C" fn(*const c_char, c_uint, *const c_void) -> *const c_void;
type Eval = unsafe extern "C" fn(*const c_void, *const TanBoard, *mut [f32; 5]) -> c_int;

/// gnubg's look-up in a file that it has read into memory.
#[allow(unsafe_code)]
fn gnubg<'l>(library: &'l Library, file: &Path) -> impl Fn(&TanBoard) -> [f32; 5] + use<'l> {
    const IN_MEMORY: c_uint = 1;
    let file = CString::new(file.to_str().unwrap()).unwrap();
    // SAFETY: these are the signatures in gnubg's bearoff.h, and the name is a C string.
    let (table, eval) = unsafe {
        let init = library.get::<Init>(b"BearoffInit").unwrap();
        (init(file.as_ptr(), IN_MEMORY, std::ptr::null()), library.get::<Eval>(b"BearoffEval"))
    };
    assert!(!table.is_null(), "gnubg cannot open {file:?}");
    let eval = eval.unwrap();
    move |board| {
        let mut chances = [0.0; 5];
        // SAFETY: the table is never closed, and it holds every board that it is given.
        unsafe { eval(table, board, &mut chances) };
        chances
    }
}

/// Seeded positions from all of a table.
fn boards(shape: Shape, count: usize) -> Vec<Board> {
    let mut rng = fastrand::Rng::with_seed(1);
    let points = usize::from(shape.points());
    let mut side = || {
        let mut counts = vec![0; points];
        rank::unrank(rng.u32(1..rank::at_most(points, shape.chequers())), &mut counts);
        Side::new(&counts).unwrap()
    };
    (0..count).map(|_| Board::new(side(), side()).unwrap()).collect()
}

/// The nanoseconds for each position in one round.
fn round<B, T>(boards: &[B], probe: impl Fn(&B) -> T) -> f64 {
    let start = Instant::now();
    for board in boards {
        black_box(probe(black_box(board)));
    }
    start.elapsed().as_secs_f64() * 1e9 / boards.len() as f64
}

fn compare(shape: Shape, library: Option<&Library>) {
    let dir = tempfile::tempdir().unwrap();
    let files = [Format::Canju, Format::Gnubg].map(|format| {
        let path = dir.path().join(format.to_string());
        Generator::new(shape).format(format).write(&path).unwrap();
        path
    });
    let ours = files.each_ref().map(|file| Tables::open([file]).unwrap());
    let theirs = library.map(|library| gnubg(library, &files[1]));
    println!("{shape}: the median of {ROUNDS} rounds");
    for count in POSITIONS {
        race(&boards(shape, count), &ours, theirs.as_ref());
    }
}

fn race(boards: &[Board], ours: &[Tables; 2], theirs: Option<&impl Fn(&TanBoard) -> [f32; 5]>) {
    let convert = |board: &Board| {
        [board.opponent(), board.roller()].map(|side| side.counts().map(c_uint::from))
    };
    let tan_boards: Vec<TanBoard> = boards.iter().map(convert).collect();
    if let Some(theirs) = theirs {
        for (board, tan_board) in boards.iter().zip(&tan_boards) {
            let win = ours[0].chances(board).unwrap().win.unwrap().to_f64();
            assert!((win - f64::from(theirs(tan_board)[0])).abs() < 1e-5, "they differ on {board}");
        }
    }

    // The three take turns, so that whatever else the machine does falls on them alike.
    let mut times = [const { Vec::new() }; 3];
    for _ in 0..ROUNDS {
        for (tables, times) in ours.iter().zip(&mut times) {
            times.push(round(boards, |board| tables.chances(board).unwrap()));
        }
        times[2].extend(theirs.map(|theirs| round(&tan_boards, theirs)));
    }
    let [own, foreign, rival] = times.map(|mut times| {
        times.sort_by(f64::total_cmp);
        times.get(ROUNDS / 2).copied()
    });
    for (name, time) in [("canju, its files", own), ("canju, gnubg's", foreign), ("gnubg", rival)] {
        let Some(time) = time else { continue };
        let ratio = rival.map(|rival| format!("{:5.2} times as fast", rival / time));
        println!(
            "  {:>6} positions  {name:<18}{time:6.1} ns {}",
            boards.len(),
            ratio.unwrap_or_default()
        );
    }
}

#[allow(unsafe_code)]
fn main() -> ExitCode {
    canju_benches::main(|| {
        // SAFETY: whoever names the library vouches for it.
        let library =
            env::var_os("GNUBG_LIBRARY").map(|path| unsafe { Library::new(path) }.unwrap());
        if library.is_none() {
            println!("GNUBG_LIBRARY does not name a library with BearoffEval, so canju runs alone");
        }
        // Each table is open twice, and both copies must stay in memory as gnubg's does.
        canju::Tablebase::set_cache_limit(2 << 30);
        let shapes = [
            Shape::two_sided(6, 6, Cube::Cubeful),
            Shape::two_sided(6, 8, Cube::Cubeful),
            Shape::one_sided(6, Holds::Both),
            Shape::one_sided(10, Holds::Both),
        ];
        shapes.into_iter().for_each(|shape| compare(shape.unwrap(), library.as_ref()));
    })
}
