//! The command that builds a table, for advice.

use std::path::Path;

use super::{Cube, Family, Goal, Holds, Shape};

/// The `canju bearoff generate` of a shape, without the place to write it to.
pub(crate) fn generate_command(shape: Shape) -> String {
    let gammons = match shape.goals() {
        [Goal::Bearoff] => " --no-gammon",
        [Goal::Gammon] => " --gammon-only",
        _ => "",
    };
    let options = match shape.family() {
        Family::TwoSided => {
            let cube = if shape.is_cubeful() { "" } else { " --cubeless" };
            format!(" --points {} --chequers {}{cube}", shape.points(), shape.chequers())
        }
        Family::OneSided => format!(" --points {}{gammons}", shape.points()),
        Family::Stragglers => format!(" --count {}{gammons}", shape.most_outside()),
        _ => String::new(),
    };
    format!("canju bearoff generate {}{options}", shape.family())
}

/// The shape of a file that has the name which `generate` gives it.
pub(crate) fn shape_named(path: &Path) -> Option<Shape> {
    let name = path.file_stem()?.to_str()?;
    let mut shapes = vec![Shape::ESCAPE];
    for size in 1..=15 {
        for holds in [Holds::Both, Holds::Bearoff, Holds::Gammon] {
            shapes.extend(Shape::one_sided(size, holds));
            shapes.extend(Shape::stragglers(size, holds));
        }
        for cube in [Cube::Cubeful, Cube::Cubeless] {
            shapes.extend((1..=15).flat_map(|chequers| Shape::two_sided(size, chequers, cube)));
        }
    }
    shapes.into_iter().find(|shape| shape.to_string() == name)
}
