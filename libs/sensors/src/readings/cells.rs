//! What one cell holds.

/// What loggers write where they have no value.
pub fn is_gap(cell: &str) -> bool {
    const GAPS: [&str; 13] = [
        "nan",
        "na",
        "n/a",
        "#n/a",
        "null",
        "none",
        "nil",
        "unavailable",
        "unknown",
        "inf",
        "-inf",
        "결측",
        "?",
    ];
    cell.chars().all(|c| c == '-') || GAPS.iter().any(|gap| gap.eq_ignore_ascii_case(cell))
}

/// With a decimal point or comma, and perhaps its unit. `delimiter` is that of its table.
pub fn number(cell: &str, delimiter: u8) -> Option<f64> {
    let finite = |text: &str| text.parse().ok().filter(|value: &f64| value.is_finite());
    if let Some(plain) = finite(cell) {
        return Some(plain);
    }
    // As accountants write a minus.
    let unsigned =
        cell.strip_suffix('-').or(cell.strip_prefix('(').and_then(|own| own.strip_suffix(')')));
    if let Some(unsigned) =
        unsigned.filter(|own| own.bytes().all(|c| c.is_ascii_digit() || b".,".contains(&c)))
    {
        return number(unsigned, delimiter).map(|value| -value);
    }
    let figure = cell[..cell.len() - unit_after(cell).map_or(0, str::len)].trim_end();
    let figure = ungrouped(&figure.chars().map(narrow).collect::<String>());
    let Some((whole, fraction)) = figure.rsplit_once(',') else { return finite(&figure) };
    // Where commas part the cells, a spreadsheet writes one inside a number to group its thousands.
    let groups = fraction.contains('.')
        || (delimiter == b','
            && fraction.len() == 3
            && !whole.contains('.')
            && !whole.starts_with('0'));
    finite(&if groups {
        figure.replace(',', "")
    } else {
        format!("{}.{fraction}", whole.replace('.', ""))
    })
}

fn narrow(c: char) -> char {
    match c {
        '−' => '-',
        '＋'..='９' => char::from_u32(u32::from(c) - 0xfee0).unwrap_or(c),
        _ => c,
    }
}

/// Without the spaces or apostrophes that part thousands. "1 2" stays no number.
fn ungrouped(figure: &str) -> String {
    let groups: Vec<&str> = figure.split([' ', '\u{a0}', '\u{202f}', '\'', '’']).collect();
    let is_thousand =
        |group: &&str| group.split(['.', ',']).next().is_some_and(|own| own.len() == 3);
    if groups[1..].iter().all(is_thousand) { groups.concat() } else { figure.to_owned() }
}

/// As in "21.5 °C".
pub fn unit_after(cell: &str) -> Option<&str> {
    let start = cell
        .find(|c: char| !c.is_ascii_digit() && !".,+-− ".contains(c))
        .filter(|start| *start > 0)?;
    Some(&cell[start..]).filter(|rest| crate::readings::units::named(rest).is_some())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_numbers_as_each_country_writes_them() {
        for (cell, delimiter, expected) in [
            ("20,3", b';', Some(20.3)),
            ("1,234", b';', Some(1.234)),
            ("1,234", b',', Some(1234.0)),
            ("0,125", b',', Some(0.125)),
            ("1.234,5", b';', Some(1234.5)),
            ("1,234.5", b';', Some(1234.5)),
            ("−3.5 °C", b',', Some(-3.5)),
            ("46\u{202f}848,5", b';', Some(46848.5)),
            ("1'200", b';', Some(1200.0)),
            ("２１．５", b',', Some(21.5)),
            ("1,2-", b';', Some(-1.2)),
            ("(1.2)", b',', Some(-1.2)),
            ("1 2", b',', None),
            ("NaN", b',', None),
            ("4/5", b',', None),
            ("12 apples", b',', None),
        ] {
            assert_eq!(number(cell, delimiter), expected, "{cell}");
        }
    }
}
