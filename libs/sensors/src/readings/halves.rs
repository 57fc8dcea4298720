//! Headers of two rows, joined into one name for each column.

use crate::readings::names::{names_a_metric, names_a_side};

/// None if the two are no halves of one header, as a title or a row of units is not.
pub fn joined(upper: &[String], lower: &[String]) -> Option<Vec<String>> {
    let has = |row: &[String], is_so: fn(&str) -> bool| row.iter().any(|cell| is_so(cell));
    let mut upper = upper.to_vec();
    upper.resize(upper.len().max(lower.len()), String::new());
    let is_repeated = |at: usize| names_a_metric(&lower[at]) && lower[..at].contains(&lower[at]);
    let is_above_time = upper[0].is_empty() || lower[0].is_empty() || upper[0] == lower[0];
    let spans_columns =
        upper.iter().zip(lower).skip(1).any(|(own, name)| own.is_empty() && names_a_side(name));
    let are_groups = match has(&upper, names_a_metric) {
        // "Temperature" above "In" and "Out".
        true => spans_columns && has(lower, names_a_side) && !has(lower, names_a_metric),
        // "Inside" above "Temperature" and "Humidity".
        false => {
            has(lower, names_a_metric)
                && (has(&upper, names_a_side) || (0..lower.len()).any(is_repeated))
        }
    };
    // Narrow columns break their names, as "Dew" above "Pt.".
    let is_title = upper.iter().any(|own| own.split(' ').count() > 2)
        || upper.iter().filter(|own| !own.is_empty()).count() < 2;
    let are_broken =
        upper[0].is_empty() && !lower[0].is_empty() && has(&upper, names_a_metric) && !is_title;
    if upper.len() != lower.len() || !is_above_time || !(are_groups || are_broken) {
        return None;
    }
    if are_groups {
        spread(&mut upper, lower);
    }
    let join = |(upper, lower): (&String, &String)| match upper == lower {
        true => lower.clone(),
        false => format!("{upper} {lower}").trim().to_owned(),
    };
    Some(upper.iter().zip(lower).map(join).collect())
}

/// A group's name stands above its first column, or above its middle.
fn spread(groups: &mut [String], names: &[String]) {
    let first = names.iter().position(|name| names_a_metric(name)).unwrap_or(1);
    if groups.get(first).is_some_and(String::is_empty) {
        // A group then ends where a name comes again.
        let mut start = first;
        for end in first + 1..=names.len() {
            let name = groups[start..end].iter().find(|own| !own.is_empty()).cloned();
            let ends = names.get(end).is_none_or(|next| names[start..end].contains(next));
            if ends && (start, end) != (first, names.len()) {
                groups[start] = name.unwrap_or_default();
                start = end;
            }
        }
    }
    for at in first + 1..groups.len() {
        if groups[at].is_empty() && !names[at].is_empty() {
            groups[at] = groups[at - 1].clone();
        }
    }
}
