//! A light under each square.

use canju_core::xiangqi::{Square, Wdl};
use embedded_hal::spi::SpiBus;

/// What a square's light says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Light {
    /// Nothing.
    Off,
    /// The last move left or reached this square: dim white.
    LastMove,
    /// This square's piece is in hand: white.
    InHand,
    /// The piece may go here, and no table says more: blue.
    Legal,
    /// The piece may go here, with this result; or this king's game has ended so: green, yellow or red.
    Result(Wdl),
    /// This king is in check: orange.
    Check,
    /// This square must be put right: magenta.
    Wrong,
}

impl Light {
    /// Its red, green and blue.
    pub const fn colour(self) -> [u8; 3] {
        match self {
            Self::Off => [0, 0, 0],
            Self::LastMove => [32, 32, 32],
            Self::InHand => [255, 255, 255],
            Self::Legal => [0, 0, 255],
            Self::Result(Wdl::Win) => [0, 255, 0],
            Self::Result(Wdl::Draw) => [255, 255, 0],
            Self::Result(Wdl::Loss) => [255, 0, 0],
            Self::Check => [255, 96, 0],
            Self::Wrong => [255, 0, 255],
        }
    }
}

/// Each square's light, by [`Square::index`].
pub type Picture = [Light; Square::COUNT];

/// Shows a picture on a chain of APA102 or SK9822 lights. The chain runs from a0 to i0, back from i1
/// to a1, and so on.
pub fn show<Spi: SpiBus>(picture: &Picture, chain: &mut Spi) -> Result<(), Spi::Error> {
    /// Three ones, then 2 of 31 for the brightness: all ninety lights then stay within USB's 500 mA.
    const HEAD: u8 = 0b1110_0000 | 2;
    chain.write(&[0; 4])?;
    for (rank, lights) in picture.as_chunks::<9>().0.iter().enumerate() {
        for place in 0..9 {
            let [red, green, blue] = lights[if rank % 2 == 0 { place } else { 8 - place }].colour();
            chain.write(&[HEAD, blue, green, red])?;
        }
    }
    // Each light delays the data by half a clock, and an SK9822 waits for one more empty frame.
    chain.write(&[0; Square::COUNT.div_ceil(16) + 4])?;
    chain.flush()
}
