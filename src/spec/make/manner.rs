//! What stays the same within one column of one sample. It follows from the recipe alone, so a recipe
//! that has worked makes inputs of the same kind again, at any size.

use super::builder::Builder;
use super::column::Column;
use super::grid::Decoration;
use super::style::Style;
use super::words::Speller;
use crate::spec::layout::FieldId;

const EDGES_PER_VERTEX: [i64; 6] = [1, 1, 2, 2, 4, 10];

pub struct Manner {
    pub style: Style,
    /// Each list of the column, as in each test case, has a style of its own.
    pub changes_with_list: bool,
    /// Real numbers tie more often with few decimals, so they are multiples of so many units.
    pub grain: i64,
    pub largest_value: i64,
    /// If the column counts edges.
    pub edges_per_vertex: i64,
    pub constants: Vec<i64>,
    /// Words of the programs' sources that fit the column. Often none are used.
    pub known_words: Vec<String>,
    pub speller: Speller,
    pub decoration: Decoration,
    /// The column that its values are taken from.
    pub source: Option<FieldId>,
}

impl Manner {
    pub fn new(builder: &Builder<'_>, column: &Column<'_>) -> Self {
        let Builder { spec, recipe, constants, rough, .. } = builder;
        let field = &spec.fields[column.field];
        let rng = &mut recipe.rng_for(&format!("column {}", column.field));
        let style = recipe.style_of_column(rng);

        let (mut known_words, mut decoration) = (Vec::new(), Decoration::default());
        if let Some(pattern) = field.pattern()
            && rough.is_none()
        {
            if style == Style::Special || rng.one_in(2) {
                let fits = |word: &&String| word.len() > 1 && pattern.matches(word);
                known_words.extend(constants.words.iter().filter(fits).cloned());
            }
            decoration = Decoration::random(pattern, rng);
        }

        let decimals = field.decimals();
        let wanted_decimals = [0, 1, decimals, decimals][rng.below(4)];
        let in_units = |number: &f64| (number * 10_f64.powi(decimals as i32)).round() as i64;
        Self {
            style,
            changes_with_list: recipe.is_mixed && field.depth > 1 && rng.one_in(3),
            grain: 10_i64.pow(decimals.saturating_sub(wanted_decimals)),
            largest_value: recipe.largest_value_of_column(rng),
            edges_per_vertex: EDGES_PER_VERTEX[rng.below(EDGES_PER_VERTEX.len())],
            constants: constants.numbers.iter().map(in_units).collect(),
            known_words,
            speller: Speller::new(rng),
            decoration,
            source: if style == Style::Repeated { column.source } else { None },
        }
    }
}
