//! What has given valid inputs so far. A validator program may have rules that no spec can say, such
//! as "each name was listed before". Some recipes keep them anyway, and so do small changes.

use super::recipe::{Recipe, Size};
use crate::rng::Rng;

/// The best of so many recipes is taken.
const COMPARED: usize = 3;

#[derive(Clone, Default)]
pub struct Known {
    /// Small inputs.
    pub starts: Vec<(String, Size)>,
    /// Each with the bytes of the input that it has made.
    pub recipes: Vec<(Recipe, usize)>,
}

impl Known {
    /// A short input is often valid by chance, so the recipe of a longer one is preferred.
    pub fn recipe(&self, size: Size, rng: &mut Rng) -> Option<Recipe> {
        let drawn = (0..COMPARED).filter_map(|_| rng.pick(&self.recipes));
        let (recipe, _) = drawn.max_by_key(|(_, bytes)| *bytes)?;
        Some(recipe.resized(size, rng))
    }
}
