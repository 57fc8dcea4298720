//! Tables that are drawn with rules: finds their cells, merged ones too, and puts the glyphs in them.

use std::collections::BTreeMap;

use hayro_interpret::kurbo::{Point, Rect};

use super::ink::Glyph;
use super::lines::{self, Line};

/// Rules closer than this, in points, touch or are one.
const NEAR: f64 = 3.0;
/// A box with more glyphs than this in one cell is a frame around the page's text.
const FULLEST_CELL: usize = 700;
const MOST_UPPER_HEADER_ROWS: usize = 2;

pub struct Table {
    pub bounds: Rect,
    /// Each cell as its lines. A cell that spans rows stands in each of them.
    pub rows: Vec<Vec<Vec<Line>>>,
}

type Cell = (usize, usize);

struct Grid {
    rules: Vec<Rect>,
    xs: Vec<f64>,
    ys: Vec<f64>,
}

/// Returns the tables, and the glyphs that lie in none.
pub fn take_tables(rules: &[Rect], mut glyphs: Vec<Glyph>) -> (Vec<Table>, Vec<Glyph>) {
    let mut grids: Vec<Grid> = touching_groups(rules).into_iter().filter_map(Grid::new).collect();
    grids.sort_by(|a, b| a.bounds().area().total_cmp(&b.bounds().area()));
    let mut tables = Vec::new();
    for grid in grids {
        if let Some(table) = grid.fill(&glyphs) {
            glyphs.retain(|glyph| !table.bounds.contains(middle(glyph)));
            tables.push(table);
        }
    }
    (tables, glyphs)
}

fn middle(glyph: &Glyph) -> Point {
    Point::new(glyph.origin.x + glyph.width / 2.0, glyph.origin.y - 0.3 * glyph.size)
}

fn touching_groups(rules: &[Rect]) -> Vec<Vec<Rect>> {
    let (mut loose, mut groups) = (rules.to_vec(), Vec::new());
    while let Some(first) = loose.pop() {
        let (mut group, mut visited) = (vec![first], 0);
        while let Some(reach) = group.get(visited).map(|rule| rule.inflate(NEAR, NEAR)) {
            group.extend(loose.extract_if(.., |rule| reach.overlaps(*rule)));
            visited += 1;
        }
        groups.push(group);
    }
    groups
}

fn is_upright(rule: &Rect) -> bool {
    rule.height() > rule.width()
}

fn distinct(positions: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut positions: Vec<f64> = positions.collect();
    positions.sort_by(f64::total_cmp);
    positions.dedup_by(|next, kept| *next - *kept < 2.0 * NEAR);
    positions
}

impl Grid {
    fn new(rules: Vec<Rect>) -> Option<Self> {
        // Many tables are open at the sides, so the outer edges count whether or not they are drawn.
        let outer = rules.iter().copied().reduce(|all, rule| all.union(rule))?;
        let xs = distinct(
            rules
                .iter()
                .filter(|rule| is_upright(rule))
                .map(|rule| rule.x0)
                .chain([outer.x0, outer.x1]),
        );
        let ys = distinct(
            rules
                .iter()
                .filter(|rule| !is_upright(rule))
                .map(|rule| rule.y0)
                .chain([outer.y0, outer.y1]),
        );
        (xs.len() >= 3 && ys.len() >= 3).then_some(Self { rules, xs, ys })
    }

    fn bounds(&self) -> Rect {
        Rect::new(self.xs[0], self.ys[0], self.xs[self.xs.len() - 1], self.ys[self.ys.len() - 1])
    }

    /// For each square of the grid, the top left square of the cell that it is part of.
    fn owners(&self) -> Vec<Vec<Cell>> {
        let is_ruled = |at: Point, upright: bool| {
            let (across, along) = (2.0 * NEAR, 1.0);
            let reach = |rule: &Rect| {
                if upright { rule.inflate(across, along) } else { rule.inflate(along, across) }
            };
            self.rules.iter().any(|rule| is_upright(rule) == upright && reach(rule).contains(at))
        };
        let mut owners: Vec<Vec<Cell>> = Vec::new();
        for (row, y) in self.ys.windows(2).enumerate() {
            let mut line: Vec<Cell> = Vec::new();
            for (column, x) in self.xs.windows(2).enumerate() {
                line.push(
                    if column > 0 && !is_ruled(Point::new(x[0], y[0].midpoint(y[1])), true) {
                        line[column - 1]
                    } else if row > 0 && !is_ruled(Point::new(x[0].midpoint(x[1]), y[0]), false) {
                        owners[row - 1][column]
                    } else {
                        (row, column)
                    },
                );
            }
            owners.push(line);
        }
        owners
    }

    fn fill(&self, glyphs: &[Glyph]) -> Option<Table> {
        let (bounds, mut owners) = (self.bounds(), self.owners());
        let square = |edges: &[f64], at: f64| edges.partition_point(|edge| *edge <= at) - 1;
        let mut contents: BTreeMap<Cell, Vec<Glyph>> = BTreeMap::new();
        for glyph in glyphs.iter().filter(|glyph| bounds.contains(middle(glyph))) {
            let at = middle(glyph);
            contents
                .entry(owners[square(&self.ys, at.y)][square(&self.xs, at.x)])
                .or_default()
                .push(glyph.clone());
        }
        if contents.len() < 4 || contents.values().any(|glyphs| glyphs.len() > FULLEST_CELL) {
            return None;
        }
        let contents: BTreeMap<Cell, Vec<Line>> =
            contents.into_iter().map(|(cell, glyphs)| (cell, lines::assemble(&glyphs))).collect();
        owners.dedup();
        for at in (0..owners.len()).rev() {
            let below = owners.get(at + 1).filter(|_| at < MOST_UPPER_HEADER_ROWS);
            owners[at] = cells_of(&owners[at], below.map_or(&[], Vec::as_slice));
        }
        owners.dedup();
        let is_one_ruled_row = owners.len() == 2;
        let mut rows = Vec::new();
        for (at, row) in owners.iter().enumerate() {
            let cells: Vec<Vec<Line>> =
                row.iter().map(|cell| contents.get(cell).cloned().unwrap_or_default()).collect();
            rows.extend(if at == 0 {
                vec![cells]
            } else {
                unruled_rows(cells, if is_one_ruled_row { 2 } else { 3 })
            });
        }
        Some(Table { bounds, rows })
    }
}

/// Each cell of a row once, but a header's once for each cell that it stands over.
fn cells_of(squares: &[Cell], below: &[Cell]) -> Vec<Cell> {
    let is_title = squares.iter().all(|cell| *cell == squares[0]);
    let is_kept = |at: &usize| {
        *at == 0
            || squares[*at] != squares[at - 1]
            || (!is_title && below.iter().any(|(_, column)| column == at))
    };
    (0..squares.len()).filter(is_kept).map(|at| squares[at]).collect()
}

/// Some tables rule their columns only. Where most cells have as many lines as each other, each line is a row.
fn unruled_rows(cells: Vec<Vec<Line>>, fewest_lines: usize) -> Vec<Vec<Vec<Line>>> {
    let most = cells.iter().map(Vec::len).max().unwrap_or(0);
    let full: Vec<&Vec<Line>> = cells.iter().filter(|cell| cell.len() == most).collect();
    let is_wrapped_prose = full
        .iter()
        .any(|cell| cell.iter().skip(1).all(|line| line.cells[0].starts_with(char::is_lowercase)));
    if most < fewest_lines || full.len() < 2 || full.len() * 2 <= cells.len() || is_wrapped_prose {
        return vec![cells];
    }
    let part = |cell: &Vec<Line>, model: &Line| -> Vec<Line> {
        let is_level = |line: &&Line| {
            cell.len() == 1 || (line.baseline - model.baseline).abs() < 0.9 * model.size
        };
        cell.iter().filter(is_level).cloned().collect()
    };
    let rows: Vec<Vec<Vec<Line>>> =
        full[0].iter().map(|model| cells.iter().map(|cell| part(cell, model)).collect()).collect();
    let keeps_every_line = cells
        .iter()
        .enumerate()
        .all(|(at, cell)| rows.iter().map(|row| row[at].len()).sum::<usize>() >= cell.len());
    if keeps_every_line { rows } else { vec![cells] }
}
