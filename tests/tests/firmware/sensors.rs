//! Following a game from the events of its squares.

use canju_core::xiangqi::follow::{Game, Reading, Sensors};
use canju_core::xiangqi::limit::Limit;
use canju_core::xiangqi::{Move, Position, Square, Status};
use canju_tests::device::Device;
use canju_tests::hands::{self, Event};

/// A game with its sensors, and the moves by the readings' word alone.
struct Board {
    game: Game,
    sensors: Sensors,
    moves: Vec<Move>,
}

impl Board {
    fn new(start: Position) -> Self {
        let game = Game::new(start);
        Self { sensors: Sensors::new(&game), game, moves: Vec::new() }
    }

    fn sense(&mut self, event: Event) -> Reading {
        let reading = match event {
            Event::Lift(square) => self.sensors.lift(&mut self.game, square),
            Event::Place(square) => self.sensors.place(&mut self.game, square),
        };
        if let Reading::Replaced(_, old) | Reading::TakenBack(old) = reading {
            assert_eq!(self.moves.pop(), Some(old));
        }
        if let Reading::Moved(mv) | Reading::Replaced(mv, _) = reading {
            self.moves.push(mv);
        }
        reading
    }
}

#[test]
fn a_thousand_games_with_slips_come_out_as_they_were_played() {
    let mut seen = [0; 4];
    for seed in 0..1000 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut position = Position::opening();
        let mut board = Board::new(position);
        let mut played = Vec::new();
        let mut last = None;
        while played.len() < 120
            && let Some(mv) = hands::random_move(&position, &mut rng)
        {
            let slip =
                if rng.u8(..3) == 0 { hands::slip(&position, last, &mut rng) } else { Vec::new() };
            let events = [slip, hands::make(&position, mv, &mut rng)].concat();
            for &event in &events {
                match board.sense(event) {
                    Reading::Moved(_) => seen[0] += 1,
                    Reading::Replaced(..) => seen[1] += 1,
                    Reading::TakenBack(_) => seen[2] += 1,
                    Reading::Illegal(_) => seen[3] += 1,
                    _ => {}
                }
            }
            played.push(mv);
            assert_eq!(board.moves, played, "seed {seed}: {position} after {last:?}, {events:?}");
            last = Some((position, mv));
            position = position.after(mv);
            assert_eq!(*board.game.position(), position);
        }
    }
    assert!(seen.iter().all(|&count| count > 5000), "{seen:?}");
}

#[test]
fn random_events_make_only_legal_moves_and_the_named_squares_put_things_right() {
    let mut moves = 0;
    for seed in 0..300 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut board = Board::new(Position::opening());
        for _ in 0..400 {
            let position = *board.game.position();
            let wrong = board.sensors.occupied() ^ position.occupied();
            // Squares that matter come up more often, or no move would ever be made.
            let mv = hands::random_move(&position, &mut rng).or(board.game.last_move()).unwrap();
            let any = Square::from_index(rng.usize(..90)).unwrap();
            let last = board.game.last_move().unwrap_or(mv);
            let square = *rng.choice(&[any, mv.from, mv.to, last.from, last.to]).unwrap();
            let square = rng.choice(Vec::from_iter(wrong)).filter(|_| rng.bool()).unwrap_or(square);
            let is_lifted = board.sensors.occupied().contains(square) == (rng.u8(..10) > 0);
            let reading =
                board.sense(if is_lifted { Event::Lift(square) } else { Event::Place(square) });

            let replayed = board.moves.iter().try_fold(Position::opening(), |at, &mv| at.play(mv));
            assert_eq!(replayed.as_ref(), Some(board.game.position()), "seed {seed}");
            let wrong = board.sensors.occupied() ^ board.game.position().occupied();
            match reading {
                Reading::Illegal(squares) => assert!(squares == wrong && !wrong.is_empty()),
                Reading::Pending(squares) => {
                    assert_eq!(squares, wrong & board.game.position().occupied())
                }
                _ => assert!(wrong.is_empty()),
            }
            moves += u32::from(matches!(reading, Reading::Moved(_)));
        }
    }
    assert!(moves > 1000, "{moves}");
}

#[test]
fn a_long_games_clock_and_status_are_those_of_all_its_moves() {
    for seed in 0..12 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let start: Position = "3ak4/9/4b4/9/2n6/9/9/2C6/4A4/R3K4 w".parse().unwrap();
        let mut game = Game::new(start);
        game.restart(&start, 7);
        let mut line = vec![(start, 7)];
        let mut moves = Vec::new();
        for _ in 0..700 {
            let (position, clock) = line[line.len() - 1];
            // Moving back and forth makes repetitions, and sparing the pieces makes long clocks.
            let back = moves.iter().nth_back(1).map(|mv: &Move| Move { from: mv.to, to: mv.from });
            let legal = position.moves();
            let quiet = rng.choice(Vec::from_iter(
                legal.iter().copied().filter(|&mv| seed % 2 == 0 || !position.is_capture(mv)),
            ));
            match back
                .filter(|mv| rng.bool() && legal.contains(mv))
                .or(quiet)
                .filter(|_| rng.u8(..8) > 0)
            {
                Some(mv) => {
                    assert!(game.play(mv));
                    line.push((position.after(mv), position.clock_after(mv, clock)));
                    moves.push(mv);
                }
                None if moves.is_empty() => {}
                None => {
                    assert_eq!(game.undo(), moves.pop());
                    line.pop();
                }
            }
            let (position, clock) = line[line.len() - 1];
            assert_eq!((*game.position(), game.clock()), (position, clock));
            if clock < 200 {
                let limit = Some(Limit { plies: 120, clock });
                assert_eq!(
                    game.status(Some(120)),
                    Status::of(&start, moves.iter().copied(), limit)
                );
            }
        }
    }
}

/// Each script starts a game, and has an event and the start of its reply on each line.
#[test]
fn each_slip_gets_its_reply() {
    let rooks = "fen 3k5/r8/9/9/9/9/9/9/9/R3K4 w";
    let horse = "fen 3k5/n8/9/9/9/9/9/9/9/R3K4 w";
    let fork = "fen 3k5/n8/9/9/9/9/9/9/4K4/R6c1 w";
    let scripts = [
        ("new", "lift b2 = pending b2 | lift b9 = pending b2 b9 | place b9 = move b2b9 unchecked"),
        ("new", "lift b9 = pending b9 | lift b2 = pending b2 b9 | place b9 = move b2b9 unchecked"),
        // A sensor that cannot see the moment when the square is empty.
        ("new", "lift b2 = pending b2 | place b9 = move b2b9 unchecked"),
        // A victim that was only put straight is not captured.
        (
            "new",
            "lift b9 = pending b9 | place b9 = pending | lift b2 = pending b2 | place b2 = pending",
        ),
        (
            "new",
            "lift b0 = pending b0 | place b1 = illegal b0 b1 | lift b1 = pending b0 | place c2 = move b0c2 unchecked",
        ),
        ("new", "lift h7 = pending h7 | place e7 = illegal e7 h7"),
        (
            "new",
            "lift a0 = pending a0 | lift b0 = illegal a0 b0 | lift a9 = illegal a0 b0 a9 | place b0 = illegal a0 a9",
        ),
        (
            "new",
            "lift a0 = pending a0 | place a1 = move a0a1 unchecked | lift a1 = pending a1 \
                 | place a2 = move a0a2 replaces a0a1 unchecked | lift a2 = pending a2 | place a0 = pending undone a0a2",
        ),
        // The captured piece is put aside on the board.
        (
            "new",
            "lift b2 = pending b2 | place b9 = move b2b9 unchecked | place b5 = illegal b5 | lift b5 = pending",
        ),
        (
            horse,
            "lift a0 = pending a0 | place a7 = move a0a7 unchecked | lift a7 = pending a7 \
                  | lift a8 = pending a7 a8 | place a8 = move a0a8 replaces a0a7 unchecked",
        ),
        // Red slid on and captured, or else Black lifted both rooks and put its own back.
        (
            rooks,
            "lift a0 = pending a0 | place a7 = move a0a7 unchecked | lift a7 = pending a7 \
                 | lift a8 = pending a7 a8 | place a8 = illegal a7 | place a7 = pending",
        ),
        // Either of two captures, until one is shown again.
        (
            fork,
            "lift a0 = pending a0 | lift a8 = pending a0 a8 | lift h0 = illegal a0 h0 a8 | place a8 = pending a0 h0 \
                | place h0 = illegal a0 | lift h0 = pending a0 h0 | place h0 = move a0h0 unchecked",
        ),
    ];
    for (start, script) in scripts {
        let (events, wanted): (Vec<_>, Vec<_>) =
            script.split(" | ").map(|step| step.split_once(" = ").unwrap()).unzip();
        let replies = Device::Host.talk(None, format!("{start}\n{}\n", events.join("\n")));
        let replies =
            replies[1..].iter().map(|reply| reply.strip_suffix(" no card").unwrap_or(reply));
        assert_eq!(Vec::from_iter(replies), wanted, "{script}");
    }
}
