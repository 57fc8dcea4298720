//! The whole system, against real servers and models. One binary, since each would link the whole stack.
//!
//! A test in a module named `needs_…` is ignored unless `make test` finds what it needs.

mod access;
mod advisories;
mod bad_input;
mod benchmarks;
mod browsing;
mod buckets;
mod commands;
mod contract;
mod conversation;
mod documents;
mod evaluation;
mod exposure;
mod faults;
mod formats;
mod gateways;
mod guards;
mod hardship;
mod knowledge;
mod losses;
mod manuals;
mod models;
mod monitoring;
mod mqtt;
mod nats_client;
mod openapi;
mod pictures;
mod questions;
mod reading;
mod readings;
mod receipts;
mod replay;
mod repository;
mod reranking;
mod runtime;
mod safe_answers;
mod set_up;
mod stores;
mod supervision;
mod support;
mod transfer;
mod vault;
mod wordings;
