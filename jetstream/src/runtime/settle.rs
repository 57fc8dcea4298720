//! Takes deliveries through the handler to their end: done, tried again later, or buried.

use std::panic::AssertUnwindSafe;
use std::slice;
use std::time::Duration;

use async_nats::jetstream::AckKind;
use backon::{BackoffBuilder, ExponentialBuilder};
use futures::FutureExt;
use futures::future::Either;
use opentelemetry::trace::{Status, TraceContextExt};
use smartfarm_schemas::StageName;
use smartfarm_schemas::question::Reply;
use tokio::sync::{RwLockReadGuard, RwLockWriteGuard};

use super::delivery::Delivery;
use super::{Failure, Job, Outcome, Stage, Worker};
use crate::error::BusError;
use crate::metrics::{HANDLE_SECONDS, MESSAGES};
use crate::telemetry::traced;

/// Never ends: an outage is waited out however long it lasts.
pub(super) fn outage_delays() -> impl Iterator<Item = Duration> {
    let delays = ExponentialBuilder::new()
        .with_min_delay(Duration::from_millis(100))
        .with_max_delay(Duration::from_secs(3));
    delays.with_jitter().without_max_times().build()
}

/// How one pass through the handler ended for a delivery.
enum Verdict {
    Ended(Outcome),
    /// The worker stopped first, through no fault of the message.
    Abandoned,
}

type Turn<'a> = Either<RwLockReadGuard<'a, ()>, RwLockWriteGuard<'a, ()>>;

impl<S: Stage> Worker<S> {
    pub(super) async fn process(&self, deliveries: Vec<Delivery>) {
        let (suspects, fresh): (Vec<_>, Vec<_>) =
            deliveries.into_iter().partition(|delivery| delivery.came_before);
        self.attempt(fresh, 1).await;
        for delivery in suspects {
            let alone = self.suspect.lock().await;
            let used = self.stop.run_until_cancelled(self.bus.attempts_used(&delivery.key)).await;
            match used {
                Some(Ok(used)) if used >= self.policy.max_attempts => {
                    self.bury(
                        delivery,
                        &format!("the {} stage stopped on this message {used} times", S::NAME),
                    )
                    .await;
                }
                Some(Ok(used)) => self.attempt(vec![delivery], used + 1).await,
                Some(Err(_)) | None => delivery.acknowledge(AckKind::Nak(None)).await,
            }
            drop(alone);
        }
    }

    /// Makes attempt number `attempt`, which lasts for as long as its outages do.
    async fn attempt(&self, mut deliveries: Vec<Delivery>, attempt: u32) {
        let mut delays = outage_delays();
        let is_repeat = deliveries.iter().any(|delivery| delivery.came_before);
        while !deliveries.is_empty() {
            let turn = if is_repeat { Some(self.take_turn(attempt).await) } else { None };
            // Counted beforehand, since a crash would leave no time for it. A first attempt is
            // implied by a second delivery, which keeps the usual path free of this write.
            if is_repeat {
                self.record_attempts(&deliveries, attempt).await;
            }
            let mut waiting = Vec::new();
            for (delivery, verdict) in self.run_handler(deliveries).await {
                match verdict {
                    Verdict::Ended(Err(Failure::Outage(cause))) => {
                        count(S::NAME.as_str(), "outage");
                        if waiting.is_empty() {
                            tracing::warn!(stage = %S::NAME, cause, "waiting out an outage");
                        }
                        waiting.push(delivery);
                    }
                    Verdict::Abandoned => waiting.push(delivery),
                    Verdict::Ended(Ok(())) => {
                        count(S::NAME.as_str(), "done");
                        // Another message's crash may yet lose the acknowledgement.
                        if is_repeat {
                            self.record_attempts(slice::from_ref(&delivery), 0).await;
                        }
                        delivery.acknowledge(AckKind::Ack).await;
                    }
                    Verdict::Ended(Err(Failure::Retry(cause)))
                        if attempt < self.policy.max_attempts =>
                    {
                        count(S::NAME.as_str(), "retried");
                        tracing::warn!(stage = %S::NAME, subject = delivery.raw.subject, attempt, cause, "will retry");
                        delivery.acknowledge(AckKind::Nak(Some(self.retry_delay(attempt)))).await;
                    }
                    Verdict::Ended(Err(Failure::Retry(cause) | Failure::Rejected(cause))) => {
                        self.bury(delivery, &cause).await
                    }
                }
            }
            deliveries = waiting;
            self.record_attempts(&deliveries, attempt - 1).await;
            drop(turn);
            let pause = tokio::time::sleep(delays.next().unwrap_or_default());
            if !deliveries.is_empty() && self.stop.run_until_cancelled(pause).await.is_none() {
                for delivery in deliveries.drain(..) {
                    delivery.acknowledge(AckKind::Nak(None)).await;
                }
            }
        }
    }

    /// A crash brings back what every stage of the process held, all at once. So that only its cause
    /// is buried, a last attempt waits until no other suspect runs.
    async fn take_turn(&self, attempt: u32) -> Turn<'_> {
        if attempt < self.policy.max_attempts {
            Either::Left(self.bus.suspects.read().await)
        } else {
            Either::Right(self.bus.suspects.write().await)
        }
    }

    async fn run_handler(&self, deliveries: Vec<Delivery>) -> Vec<(Delivery, Verdict)> {
        let (mut verdicts, mut readable, mut jobs) =
            (Vec::new(), Vec::new(), Vec::<Job<S::Input>>::new());
        for delivery in deliveries {
            match delivery.job(&self.bus) {
                Ok(job) => {
                    jobs.push(job);
                    readable.push(delivery);
                }
                Err(malformed) => {
                    verdicts.push((delivery, Verdict::Ended(Err(Failure::Rejected(malformed.0)))))
                }
            }
        }
        if jobs.is_empty() {
            return verdicts;
        }
        let timer = HANDLE_SECONDS.with_label_values(&[S::NAME.as_str()]).start_timer();
        let handling = AssertUnwindSafe(async { self.stage.handle(&jobs).await }).catch_unwind();
        let handled = self.abandon.run_until_cancelled(handling).await;
        timer.observe_duration();
        let Some(handled) = handled else {
            verdicts.extend(readable.into_iter().map(|delivery| (delivery, Verdict::Abandoned)));
            return verdicts;
        };
        let crashed = Err(Failure::Retry(format!("the {} stage crashed on this message", S::NAME)));
        let outcomes = handled
            .ok()
            .filter(|outcomes| outcomes.len() == jobs.len())
            .unwrap_or_else(|| vec![crashed; jobs.len()]);
        verdicts.extend(readable.into_iter().zip(outcomes.into_iter().map(Verdict::Ended)));
        verdicts
    }

    async fn record_attempts(&self, deliveries: &[Delivery], used: u32) {
        for delivery in deliveries {
            if self.bus.is_connected()
                && let Err(error) = self.bus.set_attempts_used(&delivery.key, used).await
            {
                tracing::warn!(stage = %S::NAME, %error, "an attempt was not counted");
            }
        }
    }

    fn retry_delay(&self, attempt: u32) -> Duration {
        let mut delays = ExponentialBuilder::new()
            .with_min_delay(self.policy.first_retry)
            .without_max_times()
            .build();
        delays.nth(attempt as usize - 1).unwrap_or_default()
    }

    async fn bury(&self, delivery: Delivery, cause: &str) {
        delivery.trace.span().set_status(Status::error(cause.to_owned()));
        let mut delays = outage_delays();
        while let Err(error) = self.report_failure(&delivery, cause).await {
            tracing::warn!(stage = %S::NAME, %error, "cannot record a failure");
            if matches!(error, BusError::Invalid(_)) {
                break;
            }
            if self
                .stop
                .run_until_cancelled(tokio::time::sleep(delays.next().unwrap_or_default()))
                .await
                .is_none()
            {
                return delivery.acknowledge(AckKind::Nak(None)).await;
            }
        }
        count(S::NAME.as_str(), "dead");
        tracing::warn!(stage = %S::NAME, subject = delivery.raw.subject, cause, "dead letter");

        delivery.acknowledge(AckKind::Ack).await;
    }

    /// Never looks at the body, which may be what cannot be read.
    async fn report_failure(&self, delivery: &Delivery, cause: &str) -> Result<(), BusError> {
        self.bus.bury(S::NAME, &delivery.raw, &delivery.key, cause).await?;
        // A document is whole without what `enrich` adds.
        if let Some(revision) = delivery.revision().filter(|_| S::NAME != StageName::Enrich) {
            self.bus.catalog().fail(&revision, cause).await?;
        }
        if let Some(refusal) = Reply::refusal(&delivery.raw, cause) {
            self.bus.send(traced(refusal, &delivery.trace)).await?;
        }
        Ok(())
    }
}

fn count(stage: &str, outcome: &str) {
    MESSAGES.with_label_values(&[stage, outcome]).inc();
}
