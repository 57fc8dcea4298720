//! Who may do what on the embedded NATS server, as the `accounts` of its configuration.

use serde_json::{Value, json};
use smartfarm_schemas::access::{Role, TokenRecord};

/// It holds every stream, so its name is also that of their folder.
pub const ACCOUNT: &str = "SMARTFARM";
pub const OWN_USER: &str = "smartfarm";
/// Of the system account, by which `up` asks the server how it is.
pub const KEEPER: &str = "smartfarm-keeper";
pub const ANONYMOUS: &str = "anonymous";

/// What a token may publish, and what it may hear.
#[derive(Default)]
struct Grant {
    sends: Vec<String>,
    hears: Vec<String>,
}

/// Each subject with the role that it needs and whether it is published.
fn grant(token: &TokenRecord, prefix: &str, subjects: &[(Role, bool, &str)]) -> Grant {
    let mut grant = Grant::default();
    for (_, is_sent, subject) in
        subjects.iter().filter(|(role, ..)| token.status.role.includes(*role))
    {
        let list = if *is_sent { &mut grant.sends } else { &mut grant.hears };
        list.push(format!(
            "{prefix}.{}.{}",
            token.farm,
            subject.replace("NAME", token.status.name.as_str())
        ));
    }
    grant
}

fn on_nats(token: &TokenRecord) -> Grant {
    let subjects = [
        (Role::Sensor, true, "in.readings.*.*"),
        (Role::Read, true, "in.question.NAME.*"),
        (Role::Read, true, "in.search.NAME.*"),
        (Role::Read, false, "out.*.NAME.*"),
        (Role::Read, false, "out.advisory.*"),
        (Role::Write, true, "in.document"),
        (Role::Write, true, "in.delete"),
        (Role::Write, true, "in.bucket"),
        (Role::Write, true, "in.edit"),
    ];
    grant(token, "smartfarm", &subjects)
}

fn on_mqtt(token: &TokenRecord) -> Grant {
    let topics = [
        (Role::Sensor, true, "*.readings.>"),
        // The relay moves Home Assistant's topics here.
        (Role::Sensor, true, "$ha.>"),
        (Role::Read, true, "$ha.status"),
        (Role::Read, false, "$ha.>"),
        (Role::Read, true, "*.ask.NAME"),
        (Role::Read, false, "*.answer.NAME"),
        (Role::Read, false, "*.advisory"),
        (Role::Read, false, "*.state"),
    ];
    grant(token, "greenhouse", &topics)
}

/// `deliveries` is where the server puts what this kind of client has asked for.
fn user(name: String, token: &TokenRecord, kind: &str, grant: &Grant, deliveries: &str) -> Value {
    let hears: Vec<&str> = grant.hears.iter().map(String::as_str).chain([deliveries]).collect();
    json!({
        "user": name,
        "password": token.bcrypt,
        "allowed_connection_types": [kind],
        "permissions": {"publish": {"allow": grant.sends}, "subscribe": {"allow": hears}},
    })
}

pub fn accounts(own_hash: &str, tokens: &[TokenRecord], is_open: bool) -> Value {
    let (mut users, mut accounts) =
        (vec![json!({"user": OWN_USER, "password": own_hash})], json!({}));
    accounts["$SYS"] = json!({"users": [{"user": KEEPER, "password": own_hash}]});
    users.extend(
        is_open
            .then(|| json!({"user": ANONYMOUS, "allowed_connection_types": ["STANDARD", "MQTT"]})),
    );
    for token in tokens.iter().filter(|token| !token.status.revoked) {
        let (id, grant) = (&token.status.id, on_nats(token));
        // The server keeps a message's quality of service only within one account.
        users.push(user(format!("{id}-mqtt"), token, "MQTT", &on_mqtt(token), "$MQTT.sub.>"));
        // A reply subject is not checked against permissions. In our account, a publisher could have
        // JetStream's acknowledgement sent to any subject, so each has an account of its own.
        let import = |kind: &str, subject| json!({kind: {"account": ACCOUNT, "subject": subject}});
        let sends = grant.sends.iter().map(|subject| import("service", subject));
        let imports: Vec<Value> =
            sends.chain(grant.hears.iter().map(|subject| import("stream", subject))).collect();
        let users = [user(id.to_string(), token, "STANDARD", &grant, "_INBOX.>")];
        accounts[format!("token-{id}")] = json!({"users": users, "imports": imports});
    }
    accounts[ACCOUNT] = json!({
        "jetstream": "enabled",
        "users": users,
        "exports": [{"service": "smartfarm.*.in.>"}, {"stream": "smartfarm.*.out.>"}],
    });
    accounts
}
