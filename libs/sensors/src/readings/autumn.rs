//! The hour that clocks repeat in autumn. Only the order of a log's rows tells its two passes apart.

use std::collections::HashMap;

use smartfarm_schemas::time::DAY;

use crate::series::Sample;

/// `samples` are in the log's order, each at the earlier of its instants. `later` has the other for those with two.
pub fn place(samples: &mut [Sample], later: &HashMap<i64, i64>) {
    let is_newest_first = samples.first().zip(samples.last()).is_some_and(|(a, b)| a.0 > b.0);
    if is_newest_first {
        samples.reverse();
    }
    let repeated = samples.chunk_by_mut(|a, b| {
        later.contains_key(&a.0) && later.contains_key(&b.0) && (a.0 - b.0).abs() < DAY
    });
    for hour in repeated.filter(|hour| hour.len() > 1) {
        let put_later = |pass: &mut [Sample]| pass.iter_mut().for_each(|own| own.0 = later[&own.0]);
        match hour.windows(2).position(|pair| pair[1].0 < pair[0].0) {
            Some(last) => put_later(&mut hour[last + 1..]),
            // It has one row an hour, or was sorted by its clock.
            None => hour.chunk_by_mut(|a, b| a.0 == b.0).for_each(|same| {
                let first_pass = same.len().div_ceil(2);
                put_later(&mut same[first_pass..])
            }),
        }
    }
}
