//! Finding endings by their pieces, however a player says them.

use canju_tables::{Color, Kind, Material, Piece};
use canju_text::notation::parse_material;
use canju_text::notation::text::fold;

/// How well an ending matches, the closest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Closeness {
    /// Its diagram has just those pieces.
    Diagram,
    /// Its name has, and the diagram adds some that do not matter.
    Name,
    /// It has defenders too, on a side for which none were named.
    Attackers,
    /// The text is a part of its name, or of its material's letters.
    Spelling,
}

/// What a player has typed.
pub struct Search {
    text: String,
    /// The pieces that it names. If it names one side only, they are Red's and Black has none.
    material: Option<Material>,
}

/// The characters of the endings' names that have a traditional form.
const SIMPLIFIED: [(char, char); 10] = [
    ('車', '车'),
    ('俥', '车'),
    ('馬', '马'),
    ('傌', '马'),
    ('砲', '炮'),
    ('勝', '胜'),
    ('難', '难'),
    ('單', '单'),
    ('雙', '双'),
    ('對', '对'),
];

/// English pieces in the characters that `parse_material` reads. `None` if there is another word.
fn from_english(text: &str) -> Option<String> {
    let (mut glyphs, mut count) = (String::new(), 1);
    for word in text.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty()) {
        let named = match word.strip_suffix('s').unwrap_or(word) {
            "rook" | "chariot" => "车",
            "horse" | "knight" => "马",
            "cannon" => "炮",
            "pawn" | "soldier" => "兵",
            "advisor" | "adviser" | "guard" => "士",
            "elephant" | "bishop" | "minister" => "象",
            "king" | "general" => "将",
            "defender" | "defence" | "defense" => "士象全",
            "v" | "versu" | "against" | "beat" | "draw" => "对",
            "a" | "an" | "and" | "with" | "bare" | "lone" | "single" | "all" | "full" => continue,
            number => {
                let names = [["one", "1"], ["two", "2"], ["three", "3"]];
                count = 1 + names.iter().position(|names| names.contains(&number))?;
                continue;
            }
        };
        glyphs += &named.repeat(std::mem::replace(&mut count, 1));
    }
    Some(glyphs)
}

impl Search {
    pub fn new(text: &str) -> Self {
        let simple = |glyph| SIMPLIFIED.iter().find(|it| it.0 == glyph).map_or(glyph, |it| it.1);
        let text: String = fold(text).trim().to_lowercase().chars().map(simple).collect();
        let pieces = from_english(&text).unwrap_or(text.replace(['擒', '破', '杀', '殺'], "胜"));
        let material =
            parse_material(&pieces).or_else(|_| parse_material(&format!("{pieces}对将")));
        Self { material: material.ok().filter(|it| it.men() > 2), text }
    }

    /// Whether a material has the wanted pieces, in either colour order. With `may_add_defenders`, a
    /// side for which none are wanted may have any.
    fn fits(&self, material: Material, may_add_defenders: bool) -> bool {
        let Some(wanted) = self.material else { return false };
        let side_fits = |material: Material, color: Color| {
            let counts = |kinds: &[Kind], of: Material| {
                Vec::from_iter(kinds.iter().map(|&kind| of.count(Piece::new(color, kind))))
            };
            let agree = |kinds| counts(kinds, wanted) == counts(kinds, material);
            let has_none = |kinds| counts(kinds, wanted).iter().all(|&count| count == 0);
            let attackers = &[Kind::Rook, Kind::Horse, Kind::Cannon, Kind::Pawn][..];
            let defenders = &[Kind::Advisor, Kind::Elephant][..];
            let is_unnamed = has_none(attackers) && has_none(defenders);
            is_unnamed
                || agree(attackers)
                    && (agree(defenders) || may_add_defenders && has_none(defenders))
        };
        let orders = [material, material.swapped()];
        orders.into_iter().any(|it| Color::ALL.into_iter().all(|color| side_fits(it, color)))
    }

    /// How well the ending of this name and this material matches, if at all.
    pub fn closeness(&self, name: &str, material: Material) -> Option<Closeness> {
        if self.fits(material, false) {
            Some(Closeness::Diagram)
        } else if parse_material(name).is_ok_and(|named| self.fits(named, false)) {
            Some(Closeness::Name)
        } else if self.fits(material, true) {
            Some(Closeness::Attackers)
        } else {
            let letters = material.to_string().to_lowercase();
            (name.contains(&self.text) || letters.contains(&self.text))
                .then_some(Closeness::Spelling)
        }
    }
}
