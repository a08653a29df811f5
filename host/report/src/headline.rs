//! The sentences that say who wins a game, and how it ends.

use canju_tables::limit::{Limit, Reason, Verdict};
use canju_tables::{Color, Ending, Line, Metric, Wdl};
use canju_text::language::{Translate, Words, mate_in, plies, words};

use super::probed::Probed;

/// What is said of a win that comes from results alone.
pub fn results_alone() -> Words {
    words!(
        "this answer is from results alone: it has no distances, and a move that keeps the win \
         need not bring it nearer",
        "此答案只依据胜负和，没有距离；保持胜势的着法不一定能接近杀局"
    )
}

/// What becomes of a win under a limit, as a clause that the win is the subject of.
pub fn limit_clause(Limit { plies: most, clock }: Limit, reason: Reason) -> Words {
    let fate = match reason.verdict() {
        Verdict::Holds => words!("holds under", "仍然成立"),
        Verdict::Drawn => words!("is drawn by", "被判和"),
        _ => words!("may or may not hold under", "不一定成立"),
    };
    let (most, reason) = (plies(most), reason.words());
    words!(
        "{fate} a limit of {most} with {clock} gone: {reason}",
        "在 {most:#}的限着下（已走 {clock} 个）{fate:#}：{reason:#}"
    )
}

pub(super) fn ending_sentence(ending: Ending, loser: Color) -> Words {
    let loser = loser.words();
    match ending {
        Ending::Checkmate => words!("{loser} is checkmated.", "{loser:#}被将死。"),
        Ending::Stalemate => words!("{loser} is stalemated, which loses.", "{loser:#}被困毙。"),
        Ending::Repetition => words!(
            "{loser} has kept up a perpetual check or chase, and loses by the repetition rule.",
            "{loser:#}长将或长捉不变，判负。"
        ),
        Ending::NoDistances => words!(
            "{loser} is lost, but the line stops here: this table has no distances to lead it.",
            "{loser:#}必败，但着法到此为止：这个残局库没有距离。"
        ),
        Ending::Drawn => words!("Along this line the game is drawn first.", "照此走法会先判和。"),
        _ => words!("{loser} loses.", "{loser:#}负。"),
    }
}

impl Probed {
    /// How soon a win comes, as words to follow "wins". It names a mate only if the line bears it out.
    fn how_soon(&self, loser: Color) -> Words {
        let Some((metric, distance)) = self.ranking.metric().zip(self.ranking.value().plies())
        else {
            return Words::default();
        };
        let is_mate = |it: &&Line| matches!(it.ending, Some(Ending::Checkmate | Ending::Stalemate));
        let length = self.line.as_ref().filter(is_mate).map(|line| line.steps.len() as u32);
        let mate =
            |length| words!(" in {0} ({1})", "，{1:#}（{0:#}）", plies(length), mate_in(length));
        let (loser, far) = (loser.words(), plies(distance));
        match (metric, length.filter(|&it| it != distance), self.can_delay == Some(true)) {
            (Metric::Dtc, ..) => {
                words!(", {far} from mate or a capture", "，{far:#}之内杀棋或吃子")
            }
            (Metric::Dtm, Some(length), true) => words!(
                "{} along the line, where {loser} delays by repeating",
                "{:#}，其中含{loser:#}用将军或捉子拖延的着数",
                mate(length)
            ),
            (Metric::Dtm, Some(length), false) => {
                words!("{} along the line", "{:#}，按所列着法计", mate(length))
            }
            (Metric::Dtm, None, true) => words!(
                " in {far}, and as many more as {loser} can gain by repeating",
                "，需 {far:#}，另加{loser:#}用将军或捉子拖延的着数"
            ),
            (Metric::Dtm, None, false) => mate(distance),
        }
    }

    fn why_drawn(&self) -> Words {
        let ranking = &self.ranking;
        let turn = self.position.turn();
        let favoured = if ranking.table().wdl() == Wdl::Win { turn } else { !turn }.words();
        let reason = ranking.limit().map(|it| it.1).filter(|it| it.verdict() == Verdict::Drawn);
        match (ranking.is_over(), ranking.table().wdl()) {
            (true, _) if ranking.best().is_some_and(|best| best.overruled) => words!(
                "The game is drawn already: the position has occurred three times.",
                "已成和棋：同一局面已出现三次。"
            ),
            (true, _) => {
                words!(
                    "The game is drawn already: {}.",
                    "已成和棋：{:#}。",
                    Reason::Reached.words()
                )
            }
            (false, Wdl::Draw) => words!("The position is a draw.", "和棋。"),
            (false, _) => words!(
                "The game is a draw, though the table favours {favoured}: {}.",
                "和棋。残局库里虽是{favoured:#}胜势，但{:#}。",
                reason.unwrap_or(Reason::DrawnByRepetition).words()
            ),
        }
    }

    /// The result of the game in a sentence.
    pub fn verdict(&self) -> Words {
        let ranking = &self.ranking;
        let Some(winner) = self.winner() else { return self.why_drawn() };
        let (side, loser) = (winner.words(), (!winner).words());
        let Some(best) = ranking.best() else {
            let ending = ending_sentence(Ending::of(&self.position, &[]), !winner);
            return words!("{side} wins: {ending}", "{side:#}胜：{ending:#}");
        };
        if ranking.is_over() || best.overruled {
            return words!(
                "{side} wins by the repetition rule, since {loser} checks or chases perpetually.",
                "{side:#}胜：{loser:#}长将或长捉，判负。"
            );
        }
        let soon = self.how_soon(!winner);
        match ranking.limit().map(|(limit, _)| plies(limit.plies)) {
            // From clock 0 a win either fits the limit, or is a study and under none.
            Some(most) if self.is_bare && !ranking.is_proved() => words!(
                "{side} wins{soon}, in theory: whether that fits the limit of {most} is not known.",
                "理论上{side:#}胜{soon:#}；是否在 {most:#}的限着之内，尚不确定。"
            ),
            _ if !ranking.is_proved() => words!(
                "Not proved: the table favours {side}, but the game may be drawn before that tells.",
                "尚无定论：残局库里是{side:#}占优，但也可能先被判和。"
            ),
            Some(most) if ranking.is_study() => words!(
                "{side} wins{soon}, in theory: the game starts from a win that the limit of {most} \
                 would draw, so that is left out.",
                "理论上{side:#}胜{soon:#}；起始局面的胜法超出 {most:#}的限着，按排局对待，不计限着。"
            ),
            _ => words!("{side} wins{soon}.", "{side:#}胜{soon:#}。"),
        }
    }

    /// What the lack of distances, the limit and the repetition rule mean for the win, a sentence
    /// each.
    pub fn remarks(&self) -> Vec<Words> {
        let lack = self.ranking.lacks_distances().then(results_alone);
        let limit = self.ranking.limit().filter(|&(_, reason)| {
            let is_doubtful = reason.verdict() == Verdict::Unknown && !self.is_bare;
            self.winner().is_some()
                && !self.ranking.is_study()
                && (self.is_limit_named || is_doubtful)
        });
        let limit = limit.map(|it| words!("the win {}", "此胜局{:#}", limit_clause(it.0, it.1)));
        let rule = self.needs_repetition_rule.map(|is_needed| match is_needed {
            true => words!(
                "the win needs the repetition rule: without it the position is a draw",
                "此胜局依靠禁止长将、长捉的棋规，否则是和棋"
            ),
            false => words!(
                "the win does not need the repetition rule",
                "此胜局不依靠禁止长将、长捉的棋规"
            ),
        });
        [lack, limit, rule].into_iter().flatten().map(Words::sentence).collect()
    }
}
