//! When a channel that failed is tried again, and when the other recipients hear of it.

use smartfarm_language::say;
use smartfarm_schemas::advice::{Advisory, Cause, WHOLE_FARM, Wording};
use smartfarm_schemas::forecast::Failing;
use smartfarm_schemas::ids::RecipientId;
use smartfarm_schemas::recipients::Post;
use smartfarm_schemas::time::{MINUTE, Time};
use smartfarm_schemas::tongue::Tongue;
use smartfarm_sensors::Words;

/// A shorter outage is nobody's business.
const TOLD_AFTER: i64 = MINUTE;

/// The pause is half as long as the failure has lasted, from two seconds to a minute. What became
/// `due` since the last try does not wait.
pub fn may_try(post: &Post, due: Time, now: Time) -> bool {
    let has_rested = |own: &Failing| {
        due > own.last_try
            || now.0 - own.last_try.0 >= ((own.last_try.0 - own.since.0) / 2).clamp(2000, MINUTE)
    };
    post.claimed_until <= Some(now) && post.failure.as_ref().is_none_or(has_rested)
}

/// `is_lasting` if trying again will not help. `tongue` is the farm's.
pub fn note_failure(
    post: &mut Post,
    id: &RecipientId,
    (cause, is_lasting): (&str, bool),
    tongue: Tongue,
    now: Time,
) {
    let failure = Failing::after(post.failure.as_ref(), now, cause.to_owned());
    let since = post.failure.insert(failure).since;
    if post.failure_advisory.is_some() || !(is_lasting || now.0 - since.0 >= TOLD_AFTER) {
        return;
    }
    let zone = WHOLE_FARM.parse().expect("it is an id");
    let advisory = Advisory::new(&zone, &format!("delivery:{id}"), "delivery", since, now);
    let advisory = Advisory { cause: Some(Cause::Delivery), ..advisory }.worded(tongue, |own| {
        let words = Words::from(own);
        Wording {
            message: say!(words, "delivery-fails", recipient = id, cause),
            action: Some(say!(words, "act-delivery")),
        }
    });
    post.unsent.push(post.failure_advisory.insert(advisory).clone());
}

pub fn note_success(post: &mut Post, id: &RecipientId, tongue: Tongue, now: Time) {
    post.delivered = Some(now);
    end_failure(post, tongue, now, |words| say!(words, "delivery-works", recipient = id));
}

pub fn note_removal(post: &mut Post, id: &RecipientId, tongue: Tongue, now: Time) {
    end_failure(post, tongue, now, |words| say!(words, "delivery-removed", recipient = id));
}

fn end_failure(post: &mut Post, tongue: Tongue, now: Time, message: impl Fn(Words) -> String) {
    post.failure = None;
    let open = post.failure_advisory.take();
    post.unsent.extend(open.map(|open| open.cleared(now, tongue, |own| message(own.into()))));
}
