//! Whether the mark in `1.010` or `1,010` parts thousands or decimals. Only the rest of the table tells.

use std::ops::RangeInclusive;

/// What the numbers of one column show.
#[derive(Clone, Default)]
pub struct Marks {
    /// Of the point and the comma: that it is the decimal mark.
    is_decimal: [bool; 2],
    has_bare_hundreds: bool,
    /// The first that can be read both ways.
    pub open: Option<Open>,
}

#[derive(Clone, Copy)]
pub struct Open {
    mark: usize,
    /// With the mark taken for a decimal one.
    pub value: f64,
}

impl Marks {
    /// Returns the cell if it can be read both ways.
    pub fn note(&mut self, cell: &str) -> Option<Open> {
        let figure = cell.trim_start_matches(['-', '−', '+']);
        let end = figure.find(|c: char| !c.is_ascii_digit() && c != '.' && c != ',');
        let figure = &figure[..end.unwrap_or(figure.len())];
        let Some(at) = figure.rfind(['.', ',']) else {
            self.has_bare_hundreds |= figure.len() == 3;
            return None;
        };
        let (whole, sign, last) = (&figure[..at], &figure[at..=at], &figure[at + 1..]);
        let mark = usize::from(sign == ",");
        if last.len() == 3 && (1..=3).contains(&whole.len()) && !whole.starts_with('0') {
            let size: f64 = format!("{whole}.{last}").parse().ok()?;
            let open =
                Open { mark, value: if cell.starts_with(['-', '−']) { -size } else { size } };
            self.open.get_or_insert(open);
            return Some(open);
        }
        self.is_decimal[if whole.contains(sign) { 1 - mark } else { mark }] = true;
        None
    }

    /// None if nothing tells. `plausible` is what its metric can read, in the column's unit.
    pub fn groups(&self, table: &[Self], plausible: Option<RangeInclusive<f64>>) -> Option<bool> {
        let Open { mark, value } = self.open?;
        let by_marks =
            |is_decimal: [bool; 2]| (is_decimal[0] != is_decimal[1]).then_some(!is_decimal[mark]);
        let by_sense = plausible.and_then(|range| {
            let [as_decimal, as_thousands] =
                [value, value * 1000.0].map(|own| range.contains(&own));
            (as_decimal != as_thousands).then_some(as_thousands)
        });
        by_marks(self.is_decimal)
            .or(by_sense)
            .or(self.has_bare_hundreds.then_some(true))
            .or(by_marks([0, 1].map(|mark| table.iter().any(|own| own.is_decimal[mark]))))
    }
}
