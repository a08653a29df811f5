//! The baseline of `benches/python.py`: `many-probes TABLES JOB ROUNDS < FENS` prints the seconds of
//! the quickest round.

use std::hint::black_box;
use std::time::Instant;
use std::{env, io};

use canju::notation::parse_position;
use canju::{Metric, Tablebase};

fn main() {
    let [_, dir, job, rounds] = &Vec::from_iter(env::args())[..] else {
        panic!("usage: many-probes TABLES wdl|wdl-of-fens|probe ROUNDS < FENS")
    };
    let tables = Tablebase::open(dir).unwrap();
    let text = io::read_to_string(io::stdin()).unwrap();
    let parse = |fen| parse_position(fen).unwrap();
    let positions: Vec<_> = text.lines().map(parse).collect();
    let round = |_| {
        let start = Instant::now();
        match job.as_str() {
            "wdl" => positions.iter().for_each(|it| _ = black_box(tables.wdl(it).unwrap())),
            "wdl-of-fens" => {
                text.lines().for_each(|it| _ = black_box(tables.wdl(&parse(it)).unwrap()))
            }
            "probe" => positions
                .iter()
                .for_each(|it| _ = black_box(tables.probe(it, Metric::Dtm).unwrap())),
            other => panic!("there is no job {other}"),
        }
        start.elapsed()
    };
    println!("{}", (0..rounds.parse::<u32>().unwrap()).map(round).min().unwrap().as_secs_f64());
}
