//! Properties of the readers of backgammon matches and of match equity tables.

use canju::bearoff::{MatchEquityTable, Setup, Solver};
use canju_records::backgammon::{Choice, read_match};

use super::Property;

/// Two games of a match. The second is the Crawford game.
pub const MAT: &str = "; [Site \"club\"]
 3 point match
 Game 1
 Li : 0                         Wu: the second : 0
  1)                             41: 13/9 24/23
  2) 65: 24/18 18/13             62: 24/18 18/16
  3) 33: 8/5 8/5 6/3 6/3          Doubles => 2
  4)  Takes                      51: 6/1* 9/8
  5) 31: 25/22 5/4
      Wins 2 points

 Game 2
 Li : 2                         Wu: the second : 0
  1) 31: 8/5 6/5                 42: 8/4 6/4
";

/// The first of those games, and a bearoff that has been set up.
pub const SGF: &str = "(;FF[4]GM[6]MI[length:3][game:0][ws:0][bs:0]PW[Li]PB[Wu]RU[Crawford]
;B[41lpab]C[a \\] comment];W[65xrrm];B[62aggi];W[33hehefcfc];B[double];W[take]
(;B[51sxpq];W[31yved])(;B[51sxbc]))
(;FF[4]GM[6]MI[length:0]PW[Li]PB[Wu];PL[W]AE[a:y]AW[b][e]AB[w][v];CV[1];CP[c]
;W[31ebba];B[double];W[drop])
";

/// Whatever a file holds, each game is a reason or a row of decisions that can be made.
pub const MATCH_FILE: Property = Property {
    name: "match_file",
    check: |file| {
        let mut has_game = false;
        let each = |game: Result<canju_records::backgammon::Transcript, _>| {
            let replay = game
                .and_then(|game| game.replay())
                .map_err(|fault| assert!(!fault.reason.is_empty()));
            for decision in replay.iter().flat_map(|replay| &replay.decisions) {
                let board = decision.setup.board;
                if let (Choice::Play(roll, after), false) = (decision.choice, board.has_contact()) {
                    let mut is_legal = false;
                    board.roller().for_each_play(roll, |play| is_legal |= *play.after() == after);
                    assert!(is_legal, "{decision:?}");
                }
                has_game = true;
            }
            Ok::<_, ()>(())
        };
        read_match(file, each).unwrap();
        has_game
    },
    seeds: || vec![MAT.into(), SGF.into()],
};

/// A table that is accepted gives chances, or says that it does not reach a score.
pub const MET_FILE: Property = Property {
    name: "met_file",
    check: |file| {
        let Ok(table) = MatchEquityTable::from_bytes(file, "table") else { return false };
        let setup: Setup = "XGID=--A--A----------------aa--:0:0:1:00:0:0:0:2:10".parse().unwrap();
        if let Ok(solution) = Solver::new().match_equities(table).solve(&setup) {
            assert!((0.0..=1.0).contains(&solution.cube().no_double.match_chance.unwrap()));
        }
        true
    },
    seeds: || {
        let xml = "<met><pre-crawford-table><row><me>0.5</me><me>0.7</me></row><row><me>0.3</me><me>0.5</me>\
            </row></pre-crawford-table><post-crawford-table><row><me>0.5</me></row></post-crawford-table></met>";
        let ini = "[Current]\nName=Two\n[PostCrawford]\nSize=1\nData=0.5\n[PreCrawford]\nSize=2\n1=0.5 0.7\n2=0.3 0.5\n";
        vec![xml.into(), ini.into()]
    },
};
