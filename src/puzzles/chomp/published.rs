//! Holds the solver to figures that others have published.
//!
//! The sequences are from the OEIS (<https://oeis.org>, CC BY-SA 4.0).

use super::position::{self, Bite, Position};
use super::survey::Survey;
use super::{Chomp, count, survey};
use crate::explanation::Block;
use crate::puzzles::{Budget, Extras, Puzzle};

/// A029899: the P-positions in a box of three rows and so many columns.
const THREE_ROWS: [(usize, u64); 8] =
    [(1, 1), (2, 3), (3, 5), (10, 29), (56, 603), (100, 1831), (250, 11013), (400, 27908)];

/// A112470: the P-positions of 0, 1, 2... cells.
const P_BY_CELLS: [usize; 37] = [
    0, 1, 0, 1, 0, 3, 0, 3, 2, 5, 2, 3, 10, 9, 10, 9, 14, 17, 14, 23, 42, 45, 28, 55, 74, 67, 96,
    107, 136, 177, 220, 241, 302, 315, 422, 421, 542,
];

/// A112473: the positions of 1, 2, 3... cells that have several winning bites.
const SEVERAL_WINS_BY_CELLS: [usize; 18] =
    [0, 0, 0, 0, 0, 1, 2, 2, 4, 12, 9, 11, 22, 40, 52, 67, 95, 121];

/// A395126: the fourth row of each P-position of at most four rows, in lexicographic order.
const FOURTH_ROWS: [usize; 60] = [
    0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0, 2, 0, 2, 0, 2, 0, 0, 0, 2, 0, 2, 0, 2, 3, 4, 0, 3, 0, 3, 2,
    0, 2, 0, 2, 0, 2, 2, 3, 3, 0, 2, 2, 0, 4, 0, 4, 0, 4, 0, 5, 6, 7, 3, 4, 0, 0, 2, 3,
];

/// The winning first bites, as `row,column` from 0. A line has the boards of 3, 4, 5... rows, from
/// the square to 18 columns. Model-read from a picture in
/// <https://github.com/Kitatai/chomp-memoized-search> (MIT, (c) 2025 Kitatai).
const OPENINGS: [&str; 16] = [
    "1,1 1,2 2,3 1,3 2,4 1,4 2,6 1,5 1,6 2,8 1,7 2,10 1,8 1,9 2,12 1,10",
    "1,1 2,2 1,2 2,3 1,3 3,7 2,5 1,4 1,5 2,6 2,7 3,12 1,6 3,15 1,7",
    "1,1 2,3 1,2 4,6 2,5 1,3 4,9 4,10 3,9 1,4 1,6 4,14 3,12 1,5",
    "1,1 4,4 2,3 1,2 2,4 5,10 1,3 3,11/4,8 2,5 5,14 3,9 1,4 2,8",
    "1,1 2,2 2,3 1,2 4,6 2,5 5,10 5,3 1,3 5,11 5,13 1,4",
    "1,1 5,6 3,8/4,5 3,5 1,2 6,5 6,10 2,4 3,6 1,3 4,9",
    "1,1 6,7/8,4 4,3 6,8 1,2 3,4 4,8 2,4 4,7 3,7",
    "1,1 2,2 1,4 2,3 4,12/6,8 1,2 5,6 5,9 2,4",
    "1,1 8,8 4,5 8,7 8,11 1,2 6,9 8,16/9,15",
    "1,1 9,10/10,8 4,5 5,7 2,3 3,4 1,2",
    "1,1 2,2 3,4 4,5/10,4 8,11 3,9",
    "1,1 2,6 2,11/8,9 4,5 3,8",
    "1,1 13,14 7,8 6,7",
    "1,1 8,5 9,9",
    "1,1 2,2",
    "1,1",
];

fn counted(rows: usize, columns: usize) -> u64 {
    count(rows, columns, &Budget::default(), &|_| ()).unwrap()
}

fn surveyed(rows: usize, columns: usize) -> Survey {
    survey(rows, columns, &Budget::default(), &|_| ()).unwrap()
}

fn assert_openings_within(side: usize) {
    let survey = surveyed(side, side);
    for rows in 1..=side {
        for columns in rows.max(2)..=side {
            let published = match rows {
                1 => "0,1".to_owned(),
                2 => format!("1,{}", columns - 1),
                _ => OPENINGS[rows - 3].split(' ').nth(columns - rows).unwrap().to_owned(),
            };
            let board = Position::rectangle(rows, columns);
            let bites =
                (0..rows).flat_map(|row| (0..columns).map(move |column| Bite { row, column }));
            let wins = bites.filter(|&bite| !survey.proves_n(&board.after(bite)));
            let wins: Vec<String> =
                wins.map(|bite| format!("{},{}", bite.row, bite.column)).collect();
            assert_eq!(wins.join("/"), published, "{rows}x{columns}");
        }
    }
}

#[test]
#[ignore = "slow without optimisation; .ci/run runs it"]
fn openings_within_15x15() {
    assert_openings_within(15);
}

#[test]
#[ignore = "takes over a gigabyte; run it with --release"]
fn openings_within_18x18() {
    assert_openings_within(18);
}

#[test]
fn counts_in_three_rows() {
    for (columns, published) in THREE_ROWS {
        assert_eq!((counted(3, columns), counted(columns, 3)), (published, published));
    }
}

#[test]
#[ignore = "slow without optimisation; .ci/run runs it"]
fn counts_in_large_boxes() {
    // From <https://github.com/CharCoding/Chomp>.
    assert_eq!(counted(16, 16), 3_317_972);
    // From A395126.
    assert_eq!(counted(4, 500), 4_316_097);
}

/// Each of these was found by two independent programs.
#[test]
#[ignore = "slow without optimisation; .ci/run runs it"]
fn counts_in_other_boxes() {
    let boxes = [(10, 10), (12, 12), (14, 14), (3, 1000), (6, 100)];
    let counts = boxes.map(|(rows, columns)| counted(rows, columns));
    assert_eq!(counts, [2_612, 26_838, 256_366, 172_786, 9_145_739]);
}

#[test]
#[ignore = "slow without optimisation; .ci/run runs it"]
fn counts_by_cells() {
    for (cells, published) in P_BY_CELLS.into_iter().enumerate() {
        let input: String = position::with_cells(cells).map(|position| position.line(0)).collect();
        let answers = Chomp.solve(&input, &Budget::default()).unwrap();
        assert_eq!(answers.matches('P').count(), published, "{cells} cells");
    }
}

#[test]
fn counts_with_several_winning_bites() {
    let has_several = |position: &Position| {
        let explanation = Chomp.explain(&position.line(0), &Budget::default()).unwrap();
        matches!(&explanation[1], Block::Bar { marks, .. } if marks.len() > 1)
    };
    for (cells, published) in (1..).zip(SEVERAL_WINS_BY_CELLS) {
        assert_eq!(position::with_cells(cells).filter(has_several).count(), published);
    }
}

#[test]
fn fourth_rows_in_order() {
    let survey = surveyed(4, 20);
    let fourth_rows = survey.positions().map(|position| position.row(3));
    assert_eq!(fourth_rows.take(FOURTH_ROWS.len()).collect::<Vec<_>>(), FOURTH_ROWS);
}
