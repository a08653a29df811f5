//! Building a graph from its start downwards, one number of pips at a time.

use bytemuck::{Pod, Zeroable};

use super::graph::{Graph, Node};
use super::packed::Packed;
use crate::bearoff::{CHEQUERS, Roll, Side};
use crate::xiangqi::work::Room;

const MOST_PIPS: usize = 25 * CHEQUERS as usize;
const NONE: u32 = u32::MAX;
/// Marks a play that is left out unless its position is kept as it is.
const OPTIONAL: u32 = 1 << 31;

/// A graph would be beyond its [`Limits`], or the memory is too small for those.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TooLarge;

/// How large a graph may get.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The positions that may be met. At most 65,535 are kept.
    pub positions: usize,
    /// The plays of all of them.
    pub plays: usize,
}

impl Limits {
    fn slots(&self) -> usize {
        (self.positions + self.positions / 2).next_power_of_two()
    }

    fn nodes(&self) -> usize {
        self.positions.min(u16::MAX.into())
    }

    /// The bytes that building takes at most. Those that a smaller graph leaves are not touched.
    pub fn memory(&self) -> usize {
        Room::size::<Met>(self.positions)
            + Room::size::<u32>(self.slots())
            + Room::size::<u32>(self.positions)
            + 3 * Room::size::<u32>(self.nodes() + 1)
            + Room::size::<Node>(self.nodes())
            + Room::size::<u32>(self.plays)
            + Room::size::<u16>(self.plays)
    }
}

/// A position that some play leads to.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Met {
    pub side: Packed,
    /// How likely the game is to come to it.
    pub weight: f32,
    /// What thinning compares it by.
    pub features: [f32; 2],
    /// The fewest rolls that lead to it.
    pub rolls: u16,
    /// 1 if its own value is asked for, so that it must be kept.
    pub is_asked: u16,
    /// The position that stands for it, which is itself if it is kept.
    pub stand_in: u32,
    /// The next with as many pips.
    next: u32,
    /// The list of plays that it was last put in.
    mark: u32,
    /// Its place among the kept positions, which are found from the start downwards.
    place: u32,
}

/// What makes one kind of graph.
pub(super) trait Policy {
    /// Gives a stand-in to each position with some number of pips that is not to be kept.
    fn thin(&self, _met: &mut [Met], _level: &mut [u32]) {}

    /// Adds the plays of one roll.
    fn play(&mut self, from: &Met, roll: Roll, builder: &mut Builder<'_>) -> Result<(), TooLarge>;
}

pub(super) struct Builder<'m> {
    met: &'m mut [Met],
    count: usize,
    /// A hash table of places in `met`.
    slots: &'m mut [u32],
    /// For each number of pips, the last position that was met.
    levels: [u32; MOST_PIPS + 1],
    /// The plays of each kept position in turn, as a graph has them, but with places in `met`.
    plays: &'m mut [u32],
    length: usize,
    /// Where the list of plays in hand starts.
    list: usize,
}

impl Builder<'_> {
    /// Adds to the weight of a position, and gives its place.
    fn meet(&mut self, side: Packed, weight: f32, rolls: u16) -> Result<usize, TooLarge> {
        let mask = self.slots.len() - 1;
        let mut slot = side.hash() & mask;
        while self.slots[slot] != NONE && self.met[self.slots[slot] as usize].side != side {
            slot = (slot + 1) & mask;
        }
        if self.slots[slot] == NONE {
            let place = self.count as u32;
            let next = core::mem::replace(&mut self.levels[side.pips()], place);
            *self.met.get_mut(self.count).ok_or(TooLarge)? =
                Met { side, rolls, stand_in: place, next, mark: NONE, ..Met::zeroed() };
            self.slots[slot] = place;
            self.count += 1;
        }
        let met = &mut self.met[self.slots[slot] as usize];
        met.weight += weight;
        met.rolls = met.rolls.min(rolls);
        Ok(self.slots[slot] as usize)
    }

    fn push(&mut self, word: u32) -> Result<(), TooLarge> {
        *self.plays.get_mut(self.length).ok_or(TooLarge)? = word;
        self.length += 1;
        Ok(())
    }

    /// Adds a play to the list in hand, unless that has it.
    pub fn add_play(
        &mut self,
        from: &Met,
        to: Packed,
        weight: f32,
        is_optional: bool,
    ) -> Result<(), TooLarge> {
        let place = self.meet(to, 0.0, from.rolls + 1)?;
        let is_listed =
            core::mem::replace(&mut self.met[place].mark, self.list as u32) == self.list as u32;
        if !is_listed || !is_optional {
            self.met[place].weight += weight;
        }
        if is_listed {
            return Ok(());
        }
        self.plays[self.list] += 1;
        self.push(place as u32 | if is_optional { OPTIONAL } else { 0 })
    }

    /// Adds a play whose position is to be kept, with at least this weight.
    pub fn keep(&mut self, from: &Met, to: Packed, weight: f32) -> Result<(), TooLarge> {
        let place = self.meet(to, 0.0, from.rolls + 1)?;
        self.met[place].is_asked = 1;
        self.met[place].weight = self.met[place].weight.max(weight);
        self.add_play(from, to, 0.0, false)
    }

    fn expand(&mut self, place: usize, policy: &mut impl Policy) -> Result<(), TooLarge> {
        let from = self.met[place];
        Roll::ALL.into_iter().try_for_each(|roll| {
            self.list = self.length;
            self.push(0)?;
            policy.play(&from, roll, self)
        })
    }

    /// Turns one position's plays into a graph's choices, and gives their length. `last` is the
    /// number of the start.
    fn renumber(&self, mut plays: &[u32], last: u32, choices: &mut [u16]) -> usize {
        let mut length = 0;
        while let Some((&count, rest)) = plays.split_first() {
            let list = length;
            length += 1;
            for &play in &rest[..count as usize] {
                let place = play & !OPTIONAL;
                let stand_in = self.met[place as usize].stand_in;
                let number = (last - self.met[stand_in as usize].place) as u16;
                // Only a stand-in can be in the list already.
                let is_left_out = stand_in != place
                    && (play & OPTIONAL != 0 || choices[list + 1..length].contains(&number));
                if !is_left_out {
                    choices[length] = number;
                    length += 1;
                }
            }
            choices[list] = (length - list - 1) as u16;
            plays = &rest[count as usize..];
        }
        length
    }
}

/// Builds the graph of a side in `memory`, whatever that holds.
pub(super) fn build<'m>(
    start: &Side,
    limits: Limits,
    policy: &mut impl Policy,
    memory: &'m mut [u8],
) -> Result<Graph<'m>, TooLarge> {
    fn take<'m, T: Pod>(room: &mut Room<'m>, count: usize) -> Result<&'m mut [T], TooLarge> {
        room.take(count).or(Err(TooLarge))
    }
    let room = &mut Room::new(memory);
    let mut builder = Builder {
        met: take(room, limits.positions)?,
        count: 0,
        slots: take(room, limits.slots())?,
        levels: [NONE; MOST_PIPS + 1],
        plays: take(room, limits.plays)?,
        length: 0,
        list: 0,
    };
    builder.slots.fill(NONE);
    builder.meet(Packed::FINISHED, 0.0, 0)?;
    builder.meet(start.into(), 1.0, 0)?;

    // The kept positions, as places in `met`, and where the plays of each start.
    let level: &mut [u32] = take(room, limits.positions)?;
    let kept: &mut [u32] = take(room, limits.nodes())?;
    let starts: &mut [u32] = take(room, limits.nodes() + 1)?;
    let mut count = 0;
    for pips in (0..=usize::from(start.pips())).rev() {
        let first = Some(builder.levels[pips]).filter(|&place| place != NONE);
        let next =
            |&place: &u32| Some(builder.met[place as usize].next).filter(|&place| place != NONE);
        let size = core::iter::successors(first, next)
            .zip(&mut *level)
            .map(|(place, slot)| *slot = place)
            .count();
        policy.thin(builder.met, &mut level[..size]);
        for &place in &level[..size] {
            if builder.met[place as usize].stand_in == place {
                *kept.get_mut(count).ok_or(TooLarge)? = place;
                starts[count] = builder.length as u32;
                builder.met[place as usize].place = count as u32;
                count += 1;
                if pips > 0 {
                    builder.expand(place as usize, policy)?;
                }
            }
        }
    }
    starts[count] = builder.length as u32;

    let nodes: &mut [Node] = take(room, count)?;
    let ends: &mut [u32] = take(room, count)?;
    let choices: &mut [u16] = take(room, builder.length)?;
    let mut length = 0;
    for (number, place) in (0..count).rev().enumerate() {
        let side = builder.met[kept[place] as usize].side;
        nodes[number] = Node { side, pips: side.pips() as u64 };
        let plays = &builder.plays[starts[place] as usize..starts[place + 1] as usize];
        length += builder.renumber(plays, count as u32 - 1, &mut choices[length..]);
        ends[number] = length as u32;
    }
    Ok(Graph { nodes, choices: &choices[..length], ends })
}
