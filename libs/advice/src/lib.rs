//! What the manuals say of a value, and what a zone's guards and rules raise. No I/O.

mod advisories;
mod guards;
mod guidance;
#[cfg(test)]
mod on_real_logs;
mod proposals;
mod risk;
mod stated;
mod watch;

pub use advisories::{action_for, cause_of, held_back, tallied, withdrawn};
pub use guards::{
    FORECAST, guards_in_force, guards_of_manuals, rules_and_guards, rules_in_force,
    unedited_guards, worst_value,
};
pub use guidance::{Guidance, Remedy, Setting, Verdict, judge, leeway, reconcile};
pub use proposals::{as_credited, disease_rule, proposals};
pub use risk::{Disease, Level, RISK_MEMORY, RISK_METRICS, Risk};
pub use stated::{Advice, Stated, bands, setting_of};
pub use watch::{Look, News, decide};
