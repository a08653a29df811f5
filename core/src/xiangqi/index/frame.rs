//! The first digit of the index: both palaces, folded by the mirror.
//!
//! A palace's placements are numbered with the symmetric ones first, then one of each mirror
//! pair, then their images in the same order. Black's palace decides whether a position is
//! mirrored; if it is symmetric Red's does; if both are, the frame holds both images.

use crate::xiangqi::geometry::relative;
use crate::xiangqi::{Color, Square};

/// A square's number in its palace, 0-8 from the owner's back rank. Advisors have the even ones.
static POINTS: [u8; 128] = {
    let mut points = [0; 128];
    let mut i = 0;
    while i < 18 {
        points[square_of(Color::ALL[i as usize / 9], i % 9).index()] = i % 9;
        i += 1;
    }
    points
};

const fn square_of(color: Color, point: u8) -> Square {
    relative(color, Square(point / 3 * 9 + 3 + point % 3))
}

/// A placement as `king * 32 + advisors`, with one bit for each of the advisors' five points.
const fn mirror_key(key: usize) -> usize {
    let king = key / 32;
    let advisors = key % 32;
    let advisors = (advisors & 0b01001) << 1 | advisors & 0b00100 | (advisors & 0b10010) >> 1;
    (king + 2 - 2 * (king % 3)) * 32 + advisors
}

/// The numbering of one side's placements, for one number of advisors.
pub struct Palace {
    symmetric: u32,
    pairs: u32,
    numbers: [u8; 9 * 32],
    /// For each colour and number: the king's square, then the advisors'.
    squares: [[[Square; 3]; 70]; 2],
}

impl Palace {
    const fn new(advisors: u32) -> Self {
        let mut palace = Self {
            symmetric: 0,
            pairs: 0,
            numbers: [0; 9 * 32],
            squares: [[[Square(0); 3]; 70]; 2],
        };
        // Three sweeps: the symmetric placements, the lower key of each pair, and its image.
        let mut i = 0;
        let mut next = 0;
        while i < 3 * 288 {
            let sweep = i / 288;
            let key = i % 288;
            i += 1;
            let king = key / 32;
            let image = mirror_key(key);
            let clash = king % 2 == 0 && key >> (king / 2) & 1 == 1;
            let wanted = if sweep == 0 { key == image } else { key < image };
            if (key % 32).count_ones() != advisors || clash || !wanted {
                continue;
            }
            palace.symmetric += (sweep == 0) as u32;
            palace.pairs += (sweep == 1) as u32;
            palace.enter(if sweep == 2 { image } else { key }, next);
            next += 1;
        }
        palace
    }

    const fn enter(&mut self, key: usize, number: u8) {
        self.numbers[key] = number;
        let advisors = (key as u8 % 32) | (1 << 5);
        let first = advisors.trailing_zeros();
        let second = (advisors & (advisors - 1)).trailing_zeros();
        let points = [(key / 32) as u8, 2 * (first % 5) as u8, 2 * (second % 5) as u8];
        let mut i = 0;
        while i < 6 {
            self.squares[i / 3][number as usize][i % 3] =
                square_of(Color::ALL[i / 3], points[i % 3]);
            i += 1;
        }
    }

    /// The placement of a king, which comes first, and its advisors, as a key.
    #[inline(always)]
    pub fn key(squares: &[Square]) -> usize {
        let king = Self::king_key(squares[0]);
        squares[1..].iter().fold(king, |key, &advisor| key + Self::advisor_key(advisor))
    }

    #[inline(always)]
    pub fn king_key(square: Square) -> usize {
        usize::from(POINTS[square.index() & 127]) * 32
    }

    #[inline(always)]
    pub fn advisor_key(square: Square) -> usize {
        1 << (POINTS[square.index() & 127] / 2)
    }

    #[inline(always)]
    pub fn number(&self, key: usize) -> u32 {
        self.numbers[key].into()
    }

    #[inline(always)]
    pub fn squares(&self, color: Color, number: u32) -> &[Square; 3] {
        &self.squares[color as usize][number as usize]
    }

    #[inline(always)]
    const fn folded(&self) -> u32 {
        self.symmetric + self.pairs
    }

    #[inline(always)]
    const fn total(&self) -> u32 {
        self.symmetric + 2 * self.pairs
    }

    #[inline(always)]
    const fn mirror(&self, number: u32) -> u32 {
        if number < self.symmetric {
            number
        } else if number < self.folded() {
            number + self.pairs
        } else {
            number - self.pairs
        }
    }
}

static PALACES: [Palace; 3] = [Palace::new(0), Palace::new(1), Palace::new(2)];

/// How a placement of both palaces relates to the frame that stores it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fold {
    /// It is stored as it is.
    Plain,
    /// Its mirror image is stored.
    Mirrored,
    /// It is its own mirror image, so the frame stores each position twice.
    Symmetric,
}

/// The frames of one material.
#[derive(Clone, Copy)]
pub struct Frames {
    pub palaces: [&'static Palace; 2],
}

impl Frames {
    pub fn new(advisors: [u8; 2]) -> Self {
        Self { palaces: advisors.map(|count| &PALACES[usize::from(count)]) }
    }

    pub fn len(&self) -> u32 {
        let [red, black] = self.palaces;
        black.symmetric * red.folded() + black.pairs * red.total()
    }

    /// The frame that stores Red's and Black's palace numbers.
    #[inline(always)]
    pub fn fold(&self, [r, b]: [u32; 2]) -> (u32, Fold) {
        let [red, black] = self.palaces;
        if b < black.symmetric {
            let first = b * red.folded();
            return if r < red.symmetric {
                (first + r, Fold::Symmetric)
            } else if r < red.folded() {
                (first + r, Fold::Plain)
            } else {
                (first + r - red.pairs, Fold::Mirrored)
            };
        }
        let (r, b, fold) = if b < black.folded() {
            (r, b, Fold::Plain)
        } else {
            (red.mirror(r), b - black.pairs, Fold::Mirrored)
        };
        (black.symmetric * red.folded() + (b - black.symmetric) * red.total() + r, fold)
    }

    /// Red's and Black's palace numbers in a frame.
    #[inline(always)]
    pub fn unfold(&self, frame: u32) -> [u32; 2] {
        let [red, black] = self.palaces;
        match frame.checked_sub(black.symmetric * red.folded()) {
            None => [frame % red.folded(), frame / red.folded()],
            Some(rest) => [rest % red.total(), black.symmetric + rest / red.total()],
        }
    }

    /// The frame at some place in the order that keeps together those with one Red palace or its
    /// image.
    pub fn by_red_palace(&self, place: u32) -> u32 {
        let [red, black] = self.palaces;
        let palaces = match place.checked_sub(red.symmetric * black.folded()) {
            None => [place / black.folded(), place % black.folded()],
            Some(rest) => [red.symmetric + rest / black.total(), rest % black.total()],
        };
        self.fold(palaces).0
    }

    /// How many of Red's and of Black's palace numbers occur in the frames.
    pub fn extents(&self) -> [u32; 2] {
        [self.palaces[0].total(), self.palaces[1].folded()]
    }

    /// The frame of these palace numbers, unless it is their mirror image that is stored.
    #[inline(always)]
    pub fn stored(&self, palaces: [u32; 2]) -> Option<u32> {
        let (frame, fold) = self.fold(palaces);
        (fold != Fold::Mirrored).then_some(frame)
    }

    #[inline(always)]
    pub fn is_symmetric(&self, [r, b]: [u32; 2]) -> bool {
        r < self.palaces[0].symmetric && b < self.palaces[1].symmetric
    }
}
