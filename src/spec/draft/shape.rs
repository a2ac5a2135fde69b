//! A guessed layout, before its values have names.

/// Names for the values that count something, and for the others.
const COUNT_NAMES: [&str; 6] = ["n", "m", "k", "q", "p", "r"];
const VALUE_NAMES: [&str; 14] =
    ["a", "b", "c", "d", "e", "f", "g", "h", "u", "v", "w", "x", "y", "z"];

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    /// Single values, then perhaps a list of groups, then single values.
    Line {
        before: usize,
        list: Option<(Length, usize)>,
        after: usize,
    },
    /// One word that may hold spaces.
    Text,
    Empty,
    /// The first token of each kind of line, and how many follow it.
    Choice(Vec<(String, usize)>),
    Repeat(Length, Vec<Shape>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Length {
    Counted(Count),
    Fixed(usize),
    ToEnd,
    /// Up to a line with this text.
    Until(String),
}

/// The numbers are places among the single values that are in sight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Count {
    Plus(usize, i64),
    /// Twice the value, and this much more.
    Twice(usize, i64),
    Product(usize, usize),
    PowerOfTwo(usize),
}

/// The text above `where`, and the names in it that stand for the rest of a line.
#[derive(Clone, Default)]
pub struct Picture {
    pub text: String,
    pub texts: Vec<String>,
}

#[derive(Default)]
struct Printer {
    picture: Picture,
    /// For each value, in the order of the picture.
    names: Vec<String>,
    is_count: Vec<bool>,
    next: usize,
    /// The single values that a count can name.
    in_sight: Vec<usize>,
}

pub fn picture(shapes: &[Shape]) -> Picture {
    // The first pass finds out which values are counts.
    let mut first = Printer::default();
    first.shapes(shapes, 0);

    let (mut counts, mut values) = (COUNT_NAMES.into_iter(), VALUE_NAMES.into_iter());
    let mut second = Printer::default();
    for (index, is_count) in first.is_count.into_iter().enumerate() {
        let name = if is_count { counts.next() } else { values.next() };
        second.names.push(name.map_or(format!("x{index}"), String::from));
    }
    second.shapes(shapes, 0);
    second.picture
}

impl Printer {
    fn shapes(&mut self, shapes: &[Shape], indent: usize) {
        for shape in shapes {
            self.picture.text += &" ".repeat(indent);
            self.shape(shape, indent);
        }
    }

    fn shape(&mut self, shape: &Shape, indent: usize) {
        let line = match shape {
            Shape::Line { before, list, after } => {
                let mut parts = self.singles(*before);
                if let Some((length, width)) = list {
                    let length = self.length(length);
                    let names = self.values(*width).join(" ");
                    parts.push(if *width == 1 {
                        format!("{names}[{length}]")
                    } else {
                        format!("({names})[{length}]")
                    });
                }
                parts.extend(self.singles(*after));
                parts.join(" ")
            }
            Shape::Text => {
                let name = self.values(1).concat();
                self.picture.texts.push(name.clone());
                name
            }
            Shape::Empty => "\"\"".to_owned(),
            Shape::Choice(kinds) => {
                let line = |(first, count): &(String, usize)| {
                    [vec![format!("\"{first}\"")], self.values(*count)].concat().join(" ")
                };
                kinds.iter().map(line).collect::<Vec<String>>().join(" | ")
            }
            Shape::Repeat(length, body) => return self.repeat(length, body, indent),
        };
        self.picture.text += &(line + "\n");
    }

    fn repeat(&mut self, length: &Length, body: &[Shape], indent: usize) {
        let is_one_line = matches!(body, [only] if !matches!(only, Shape::Repeat(..)));
        let heading = match length {
            Length::ToEnd => "until end:".to_owned(),
            Length::Until(line) => format!("until \"{line}\":"),
            _ => {
                format!("{} {}:", self.length(length), if is_one_line { "lines" } else { "times" })
            }
        };
        self.picture.text += &heading;

        let in_sight = self.in_sight.len();
        if is_one_line {
            self.shapes(body, 1);
        } else {
            self.picture.text.push('\n');
            self.shapes(body, indent + 4);
        }
        self.in_sight.truncate(in_sight);
    }

    fn length(&mut self, length: &Length) -> String {
        let mut name = |place: usize| {
            self.is_count[self.in_sight[place]] = true;
            self.names.get(self.in_sight[place]).cloned().unwrap_or_default()
        };
        match *length {
            Length::Counted(Count::Plus(place, 0)) => name(place),
            Length::Counted(Count::Plus(place, offset)) => format!("{}{offset:+}", name(place)),
            Length::Counted(Count::Product(one, other)) => format!("{}*{}", name(one), name(other)),
            Length::Counted(Count::Twice(place, 0)) => format!("2*{}", name(place)),
            Length::Counted(Count::Twice(place, offset)) => format!("2*{}{offset:+}", name(place)),
            Length::Counted(Count::PowerOfTwo(place)) => format!("2^{}", name(place)),
            Length::Fixed(count) => count.to_string(),
            Length::ToEnd | Length::Until(_) => String::new(),
        }
    }

    fn singles(&mut self, count: usize) -> Vec<String> {
        self.in_sight.extend(self.next..self.next + count);
        self.values(count)
    }

    fn values(&mut self, count: usize) -> Vec<String> {
        let ids = self.next..self.next + count;
        self.next += count;
        self.is_count.resize(self.next, false);
        ids.map(|id| self.names.get(id).cloned().unwrap_or_default()).collect()
    }
}
