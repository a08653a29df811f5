//! GNU Backgammon's bearoff files, and tables that it lacks in the same layouts.
//!
//! The latter start with `canju` in place of `gnubg`, which gnubg refuses. None of these files has
//! a checksum, so the reader checks what it can: the length, each run's bounds, and each sum.

use core::convert::Infallible;
use core::fmt::Write;

use super::pass::Moments;
use super::{Board, Cube, Distribution, Equities, Family, Goal, Holds, Shape, Side};
use crate::file::page::{bytes_at, u32_at};
use crate::file::{Damage, ReadError};

/// The bytes of the header.
pub const HEADER: usize = 40;

/// A file that can be read at any offset.
pub trait ReadAt {
    /// Why reading can fail.
    type Error;

    /// Fills `into`. Reading past the end is [`Damage::Truncated`].
    fn read_at(&self, offset: u64, into: &mut [u8]) -> Result<(), ReadError<Self::Error>>;
}

impl ReadAt for [u8] {
    type Error = Infallible;

    fn read_at(&self, offset: u64, into: &mut [u8]) -> Result<(), ReadError<Infallible>> {
        let bytes = usize::try_from(offset).ok().and_then(|at| self.get(at..)?.get(..into.len()));
        into.copy_from_slice(bytes.ok_or(Damage::Truncated)?);
        Ok(())
    }
}

/// How a file stores its values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// An index, and the run of weights that are not 0.
    Compressed,
    /// Every weight, or two-sided records.
    Plain,
    /// The mean and the standard deviation.
    Normal,
}

/// What a header says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Contents {
    /// What the file holds.
    pub shape: Shape,
    /// How it does so.
    pub form: Form,
    /// The bytes for each position after the header: an index entry, or the values themselves.
    pub stride: usize,
}

/// Whether a file that starts so is one of these, sound or not.
pub fn is_header(start: &[u8]) -> bool {
    start.starts_with(b"gnubg-") || start.starts_with(b"canju-")
}

impl Contents {
    /// The layout of a file to be written.
    pub fn new(shape: Shape, form: Form) -> Self {
        let runs = if shape.holds == Holds::Both { 2 } else { 1 };
        let stride = match form {
            _ if shape.family() == Family::TwoSided => shape.pairs().1,
            Form::Compressed => 4 + 2 * runs,
            Form::Plain => 64 * runs,
            Form::Normal => 16,
        };
        Self { shape, form, stride }
    }

    /// The goal by which positions are numbered. With both, every position has a gammon run.
    pub fn numbering(&self) -> Goal {
        self.shape.goals().first().copied().unwrap_or(Goal::Bearoff)
    }

    /// The length of the file, apart from the runs of a compressed one.
    pub fn fixed_bytes(&self) -> u64 {
        let entries = match self.shape.family() {
            Family::TwoSided => self.shape.pairs().0,
            _ => self.shape.positions(self.numbering()).into(),
        };
        HEADER as u64 + entries * self.stride as u64
    }

    /// The header.
    pub fn header(&self) -> [u8; HEADER] {
        let Self { shape, form, .. } = *self;
        let tag = match (shape.family(), shape.holds) {
            (Family::TwoSided, _) => "gnubg-TS",
            (Family::OneSided, Holds::Gammon) => "canju-GO",
            (Family::OneSided, _) => "gnubg-OS",
            (Family::Stragglers, Holds::Gammon) => "canju-SG",
            (Family::Stragglers, _) => "canju-ST",
            (Family::Escape, _) => "canju-ES",
        };
        let flags = match shape.family() {
            Family::TwoSided => &[shape.is_cubeful()][..],
            _ => &[shape.holds == Holds::Both, form == Form::Compressed, form == Form::Normal],
        };
        // The text has at most 20 characters.
        let mut text = heapless::String::<HEADER>::new();
        let _ = write!(text, "{tag}-{:02}-{:02}", shape.size, shape.chequers());
        let _ = flags.iter().try_for_each(|&flag| write!(text, "-{}", u8::from(flag)));
        let mut header = [b'x'; HEADER];
        header[..text.len()].copy_from_slice(text.as_bytes());
        header[HEADER - 1] = b'\n';
        header
    }

    fn parse(header: &[u8; HEADER]) -> Option<Self> {
        let number = |at: usize| core::str::from_utf8(&header[at..at + 2]).ok()?.parse().ok();
        let flag = |at: usize| header[at] == b'1';
        let size = number(9)?;
        let chequers = number(12)?;
        let holds = if flag(15) { Holds::Both } else { Holds::Bearoff };
        let cube = if flag(15) { Cube::Cubeful } else { Cube::Cubeless };
        let shape = match &header[..8] {
            b"gnubg-TS" => Shape::two_sided(size, chequers, cube).ok()?,
            b"gnubg-OS" => Shape::foreign(size, chequers, holds)?,
            b"canju-GO" => Shape::one_sided(size, Holds::Gammon).ok()?,
            b"canju-ST" => Shape::stragglers(size, holds).ok()?,
            b"canju-SG" => Shape::stragglers(size, Holds::Gammon).ok()?,
            b"canju-ES" => Shape::ESCAPE,
            _ => return None,
        };
        let form = match (flag(17), flag(19)) {
            (_, true) => Form::Normal,
            (true, _) => Form::Compressed,
            _ => Form::Plain,
        };
        let table = Self::new(shape, form);
        // Writing the header again checks every byte that was not read above.
        (table.header() == *header && (form != Form::Normal || shape.holds == Holds::Both))
            .then_some(table)
    }

    /// Reads the header of a file of `length` bytes, and checks the length against it.
    pub fn open<F: ReadAt + ?Sized>(file: &F, length: u64) -> Result<Self, ReadError<F::Error>> {
        let mut header = [0; HEADER];
        file.read_at(0, &mut header)?;
        let table = Self::parse(&header).ok_or(Damage::Malformed("header"))?;
        let expected = table.length(file);
        if matches!(expected, Ok(expected) if expected == length) {
            return Ok(table);
        }
        // Before March 2009, entries without gammons were padded to the size of those with them.
        let old = Self { stride: 8, ..table };
        if table.stride == 6 && matches!(old.length(file), Ok(expected) if expected == length) {
            return Ok(old);
        }
        Err(if expected? > length { Damage::Truncated } else { Damage::Malformed("length") }.into())
    }

    fn length<F: ReadAt + ?Sized>(&self, file: &F) -> Result<u64, ReadError<F::Error>> {
        if self.form != Form::Compressed {
            return Ok(self.fixed_bytes());
        }
        let mut last = [0; 8];
        file.read_at(self.fixed_bytes() - self.stride as u64, &mut last[..self.stride])?;
        let words = u64::from(u32_at(&last, 0)) + u64::from(last[4]) + u64::from(last[6]);
        Ok(self.fixed_bytes() + 2 * words)
    }

    /// Where a side's entry starts, and which of its two parts is for the goal. Unlike in canju's
    /// own format, a side with a chequer off has a gammon part.
    fn entry(&self, goal: Goal, side: &Side) -> Option<(u64, usize)> {
        let part = self.shape.goals().iter().position(|&held| held == goal)?;
        let index = self.shape.index(self.numbering(), side)?;
        Some((HEADER as u64 + u64::from(index) * self.stride as u64, part))
    }

    /// A side's mean and deviation, if this is a normal approximation that holds it.
    pub fn moments<F: ReadAt + ?Sized>(
        &self,
        file: &F,
        goal: Goal,
        side: &Side,
    ) -> Result<Option<Moments>, ReadError<F::Error>> {
        let entry = self.entry(goal, side).filter(|_| self.form == Form::Normal);
        let Some((entry, part)) = entry else { return Ok(None) };
        let mut pair = [0; 8];
        file.read_at(entry + 8 * part as u64, &mut pair)?;
        let [mean, deviation] = [0, 4].map(|at| f32::from_le_bytes(bytes_at(&pair, at)));
        if (0.0..32.0).contains(&mean) && (0.0..32.0).contains(&deviation) {
            Ok(Some(Moments { mean, deviation }))
        } else {
            Err(Damage::Malformed("mean or deviation").into())
        }
    }

    /// A side's distribution, if the file holds it.
    pub fn distribution<F: ReadAt + ?Sized>(
        &self,
        file: &F,
        goal: Goal,
        side: &Side,
    ) -> Result<Option<Distribution>, ReadError<F::Error>> {
        let Some((entry, part)) = self.entry(goal, side) else { return Ok(None) };
        let mut bytes = [0; 64];
        match self.form {
            Form::Normal => return Ok(self.moments(file, goal, side)?.map(Moments::distribution)),
            Form::Plain => file.read_at(entry + 64 * part as u64, &mut bytes)?,
            Form::Compressed => {
                let mut fields = [0; 8];
                file.read_at(entry, &mut fields[..self.stride])?;
                let [length, slot] = [4, 5].map(|at| usize::from(fields[at + 2 * part]));
                let start = u64::from(u32_at(&fields, 0)) + u64::from(fields[4]) * part as u64;
                let run = bytes.get_mut(2 * slot..2 * (slot + length));
                file.read_at(
                    self.fixed_bytes() + 2 * start,
                    run.ok_or(Damage::Malformed("index"))?,
                )?;
            }
        }
        let weights = core::array::from_fn(|slot| u16::from_le_bytes(bytes_at(&bytes, 2 * slot)));
        Ok(Some(Distribution::new(weights).ok_or(Damage::Malformed("distribution of rolls"))?))
    }

    /// A position's equities, if the file holds them.
    pub fn equities<F: ReadAt + ?Sized>(
        &self,
        file: &F,
        board: &Board,
    ) -> Result<Option<Equities>, ReadError<F::Error>> {
        self.shape.pair_index(board).map(|index| self.equities_at(file, index)).transpose()
    }

    /// The two-sided record with this number.
    #[inline]
    pub fn equities_at<F: ReadAt + ?Sized>(
        &self,
        file: &F,
        index: u64,
    ) -> Result<Equities, ReadError<F::Error>> {
        // A copy of a known length is one instruction.
        let (mut cubeful, mut cubeless) = ([0; 8], [0; 2]);
        Ok(if self.shape.is_cubeful() {
            file.read_at(HEADER as u64 + 8 * index, &mut cubeful)?;
            Equities::from_record(&cubeful)
        } else {
            file.read_at(HEADER as u64 + 2 * index, &mut cubeless)?;
            Equities::from_record(&cubeless)
        })
    }
}

/// What a compressed file stores of a distribution: its two bytes of the index entry, and its run.
#[inline]
pub fn run(distribution: &Distribution) -> ([u8; 2], &[u16]) {
    let span = distribution.span();
    ([span.len() as u8, span.start as u8], &distribution.0[span])
}
