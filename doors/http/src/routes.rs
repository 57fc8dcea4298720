//! Every route, with who may call it. The router and the OpenAPI document are both made from this.

use crate::speech;
use axum::extract::DefaultBodyLimit;
use axum::handler::Handler;
use axum::http::{Method, StatusCode};
use axum::routing::{any_service, get, on};
use axum::{Json, Router, middleware};
use smartfarm_models::MOST_CLIP_BYTES;
use smartfarm_schemas::access::Role::{Admin, Read, Sensor, Write};
use smartfarm_schemas::limits::{MAX_LOG_BYTES, MAX_PHOTO_BYTES};

use crate::access::{Need, admit};
use crate::openapi::{Described, OpenApi};
use crate::{
    Door, advisories, briefs, buckets, chat, dead_letters, devices, documents, graph, health,
    journal, mcp, operations, products, query, questions, readings, recipients, revisions, rules,
    status, tokens, trash, tuning, zones,
};

const JSON_BYTES: usize = 2 << 20;
const INVENTORY_BYTES: usize = 64 << 20;
/// A photo grows by a third in base64.
const PHOTO_BYTES: usize = MAX_PHOTO_BYTES * 3 / 2;

struct Routes<'a> {
    door: &'a Door,
    router: Router<Door>,
    document: OpenApi,
    body_limit: usize,
}

pub fn monitoring(door: &Door) -> Router<Door> {
    Routes::monitoring(door).router
}

pub fn all(door: &Door) -> Router<Door> {
    let mut routes = Routes::monitoring(door);
    routes.library();
    routes.questions();
    routes.greenhouse();
    routes.alarms();
    routes.work();
    routes.administration();
    let agents = middleware::from_fn_with_state((door.clone(), Need::from(Read)), admit);
    let document = Json(routes.document.finish());
    routes
        .router
        .route("/mcp", any_service(mcp::service(door.state.clone())).layer(agents))
        .route("/openapi.json", get(async move || document.clone()))
}

impl<'a> Routes<'a> {
    fn monitoring(door: &'a Door) -> Self {
        let mut all =
            Self { door, router: Router::new(), document: OpenApi::new(), body_limit: JSON_BYTES };
        all.add("GET /healthz", Need::Nothing, health::alive, "Whether the process runs");
        all.add("GET /readyz", Need::Nothing, health::ready, "Whether NATS and the stores answer");
        all.add("GET /metrics", Read, health::metrics, "Metrics for Prometheus");
        all
    }

    fn library(&mut self) {
        self.add("GET documents", Read, documents::list, "List the documents");
        self.add("GET documents/{*name}", Read, documents::status, "A document's state");
        self.add("PUT documents/{*name}", Write, documents::submit, "Add or replace a document");
        self.add("DELETE documents/{*name}", Write, documents::delete, "Delete a document");
        self.add("GET trash", Read, trash::list, "Versions that can be brought back");
        self.add("POST trash/{id}/restore", Write, trash::restore, "Bring one back");
        self.add("DELETE trash/{id}", Write, trash::discard, "Delete one for good");
        self.add("GET originals/{*name}", Read, documents::original, "The uploaded bytes");
        self.add("POST retries/{*name}", Write, documents::retry, "Try a failed document again");
        let section = "GET revisions/{document}/{version}/sections/{batch}/{passage}";
        self.add(section, Read, revisions::section, "A source's whole section");
        let picture = "GET revisions/{document}/{version}/pictures/{passage}";
        self.add(picture, Read, revisions::picture, "A source's picture");
        self.add("POST bucket-events", Write, buckets::notify, "An S3 or MinIO notification");
        self.add("HEAD bucket-events", Write, async || StatusCode::OK, "MinIO's probe");
        self.add("GET graph/entities", Read, graph::entities, "Find entities");
        self.add("GET graph/neighbourhood", Read, graph::neighbourhood, "An entity's neighbours");
        self.add("GET edits", Read, tuning::edits, "The changes to the glossary");
        self.add(
            "POST edits",
            Write,
            tuning::edit,
            "Add, merge or split names, remove an edge, or undo an edit",
        );
    }

    fn questions(&mut self) {
        self.add("POST search", Read, questions::search, "The passages that match best");
        self.taking(PHOTO_BYTES).add("POST ask", Read, questions::ask, "A cited answer");
        self.taking(MOST_CLIP_BYTES).add(
            "POST transcribe",
            Read,
            speech::transcribe,
            "A spoken clip as text",
        );
        self.add("POST feedback", Read, tuning::give_feedback, "A thumbs up or down");
        self.add("GET feedback", Write, tuning::feedback, "Every thumbs up and down");
        self.add("GET /v1/models", Read, chat::models, "The farms, as OpenAI's models");
        let completions = "POST /v1/chat/completions";
        self.taking(PHOTO_BYTES).add(completions, Read, chat::complete, "Ask, as OpenAI's chat");
    }

    fn greenhouse(&mut self) {
        self.taking(MAX_LOG_BYTES).add(
            "POST readings/{zone}",
            Sensor,
            readings::submit,
            "Send CSV, JSON or an Excel file",
        );
        let station = "POST /in/{token}/{zone}";
        self.add(station, Need::Nothing, readings::submit_by_path, "Send readings, with no header");
        self.add("GET devices", Read, devices::list, "What sends readings, the unconfirmed first");
        let (confirm, forget) =
            ("PUT zones/{zone}/devices/{device}", "DELETE zones/{zone}/devices/{device}");
        self.add(
            confirm,
            Write,
            devices::confirm,
            "Confirm a device, and say what its columns are",
        );
        self.add(forget, Write, devices::forget, "Forget what was said of a device");
        self.add("GET readings/{zone}/{metric}", Read, readings::series, "Figures and points");
        self.add("POST query", Read, query::run, "Figures of zones, metrics and windows");
        self.add("GET rejected-readings", Read, readings::rejected, "Rows that were not read");
        self.add("GET zones", Read, zones::list, "The zones, with their latest readings");
        self.add("GET zones/{zone}", Read, zones::get, "One zone");
        self.add("PUT zones/{zone}", Write, zones::set, "Replace a zone's settings");
        self.add("DELETE zones/{zone}", Write, zones::delete, "Delete a zone and its readings");
        let preview = "POST zones/{zone}/preview";
        self.taking(MAX_LOG_BYTES).add(
            preview,
            Write,
            readings::preview,
            "How a log would be read",
        );
        self.add("GET zones/{zone}/bands", Read, rules::bands, "The manuals' ranges for its crop");
        self.add("GET zones/{zone}/proposed-rules", Read, rules::proposed, "The manuals' rules");
        self.add("GET zones/{zone}/rules", Read, rules::list, "A zone's rules");
        self.add("PUT zones/{zone}/rules/{rule}", Write, rules::set, "Add or replace a rule");
        self.add("DELETE zones/{zone}/rules/{rule}", Write, rules::delete, "Delete a rule");
        self.add("POST zones/{zone}/trial", Read, rules::trial, "Try a rule on stored readings");
        let accept = "POST zones/{zone}/proposed-rules/accept";
        self.add(accept, Write, rules::accept_all, "Accept all of the manuals' rules");
        self.add(
            "GET zones/{zone}/forecast",
            Read,
            briefs::forecast,
            "The forecast that it goes by",
        );
        self.add("PUT zones/{zone}/forecast", Write, briefs::set_forecast, "Send a forecast");
    }

    fn alarms(&mut self) {
        self.add("GET advisories", Read, advisories::list, "Advisories, the open ones first");
        let acknowledge = "POST advisories/{id}/acknowledge";
        self.add(acknowledge, Read, advisories::acknowledge, "End its repeats and escalation");
        self.add("POST advisories/{id}/snooze", Read, advisories::snooze, "Hold them for a while");
        let (acknowledge, snooze) =
            ("POST replies/{ticket}/acknowledge", "POST replies/{ticket}/snooze");
        self.add(
            acknowledge,
            Need::Nothing,
            advisories::acknowledge_by_ticket,
            "A message's button",
        );
        self.add(snooze, Need::Nothing, advisories::snooze_by_ticket, "A message's other button");
        self.add("GET brief", Read, briefs::brief, "The last 24 hours, the worst first");
        self.add("GET report", Read, briefs::report, "The last week, beside the one before");
        self.add("GET report/page", Read, briefs::page, "That report with its charts, to print");
        self.add("GET recipients", Admin, recipients::list, "Who is told of advisories");
        self.add("GET recipients/{id}", Admin, recipients::get, "One recipient");
        self.add("PUT recipients/{id}", Admin, recipients::set, "Add or replace a recipient");
        self.add("DELETE recipients/{id}", Admin, recipients::delete, "Remove a recipient");
        self.add("POST recipients/{id}/test", Admin, recipients::test, "Send a test message");
        self.add("GET alerting", Admin, recipients::alerting, "The public address and heartbeat");
        self.add("PUT alerting", Admin, recipients::set_alerting, "Change them");
    }

    fn work(&mut self) {
        self.add("GET journal", Read, journal::list, "The entries, the newest first");
        self.taking(PHOTO_BYTES).add("POST journal", Write, journal::add, "Enter a job");
        self.taking(PHOTO_BYTES).add("PUT journal/{id}", Write, journal::set, "Correct an entry");
        self.add("GET journal/{id}", Read, journal::history, "Each state that an entry has had");
        self.add("DELETE journal/{id}", Write, journal::strike_out, "Strike an entry out");
        self.add("GET journal/{id}/photo", Read, journal::photo, "An entry's photo");
        self.add("GET journal-sheet", Read, journal::export, "The entries as CSV");
        self.add("POST journal-sheet", Write, journal::import, "Enter the rows of a CSV");
        self.add("GET products", Read, products::list, "The products, with their intervals");
        self.add("PUT products/{*name}", Write, products::set, "Add or replace a product");
        self.add("DELETE products/{*name}", Write, products::delete, "Remove a product");
        self.add("GET labels/{*name}", Read, products::label, "The intervals in a document");
    }

    fn administration(&mut self) {
        self.add("GET /v1/access", Need::AnyToken, tokens::access, "What the caller may reach");
        self.add("GET status", Read, status::farm, "Counts, backlogs and models");
        self.add("GET settings", Read, tuning::settings, "The farm's emergency number");
        self.add("PUT settings", Write, tuning::set_settings, "Replace the farm's settings");
        self.add("GET weights", Read, tuning::weights, "The fusion weights");
        self.add("PUT weights", Admin, tuning::set_weights, "Replace the fusion weights");
        self.add("GET dead-letters", Read, dead_letters::list, "Messages that failed for good");
        self.add("GET dead-letters/{sequence}", Admin, dead_letters::read, "Read one");
        self.add("POST dead-letters/{sequence}/retry", Admin, dead_letters::retry, "Try one again");
        self.add("DELETE dead-letters/{sequence}", Admin, dead_letters::delete, "Discard one");
        self.add("GET checkup", Admin, operations::checkup, "Check servers, models and views");
        self.add("POST replay", Admin, operations::replay, "Make things again from the log");
        self.taking(INVENTORY_BYTES).add(
            "POST export",
            Admin,
            operations::export,
            "The farm's knowledge",
        );
        self.add("POST import", Admin, operations::import, "Take an export in");
        self.add("GET tokens", Admin, tokens::list, "The farm's tokens");
        self.add("POST tokens", Admin, tokens::create, "Make a token");
        self.add("DELETE tokens/{id}", Admin, tokens::revoke, "Revoke a token");
    }

    /// For the next route, in place of the usual limit.
    fn taking(&mut self, bytes: usize) -> &mut Self {
        self.body_limit = bytes;
        self
    }

    /// A path that does not start with `/` lies below a farm.
    fn add<H, T, Inputs>(&mut self, route: &str, need: impl Into<Need>, handler: H, summary: &str)
    where
        H: Handler<T, Door> + Described<Inputs>,
        T: 'static,
    {
        let (method, path) = route.split_once(' ').expect("a route starts with its method");
        let method: Method = method.parse().expect("that is a method");
        let farm = if path.starts_with('/') { "" } else { "/v1/farms/{farm}/" };
        let (path, need) = (format!("{farm}{path}"), need.into());
        self.document.add::<H, Inputs>(&method, &path, need, summary);
        let served = on(method.try_into().expect("axum knows that method"), handler)
            .route_layer(DefaultBodyLimit::max(std::mem::replace(&mut self.body_limit, JSON_BYTES)))
            .route_layer(middleware::from_fn_with_state((self.door.clone(), need), admit));
        self.router = std::mem::take(&mut self.router).route(&path, served);
    }
}
