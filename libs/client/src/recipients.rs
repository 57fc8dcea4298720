//! `smartfarm recipients` and `smartfarm alerting`.

use anyhow::{Context, bail};
use reqwest::Method;
use smartfarm_schemas::alerts::{Alerting, AlertingStatus};
use smartfarm_schemas::forecast::Failing;
use smartfarm_schemas::recipients::{
    Channel, ChannelKind, Recipient, RecipientList, RecipientStatus, TestResult, Wishes,
};
use smartfarm_schemas::time::Time;

use super::Client;
use crate::args::{AlertingArgs, Nested, RecipientArgs, RecipientsCommand};
use crate::terminal::{print, print_json};

pub async fn recipients(
    Nested { command, client: args }: Nested<RecipientsCommand>,
) -> anyhow::Result<()> {
    let client = Client::as_owner(&args)?;
    let mut list: RecipientList = client.json(client.request(Method::GET, "recipients")).await?;
    match command {
        RecipientsCommand::List => {}
        RecipientsCommand::Set(changes) => {
            let request = client.request(Method::PUT, &format!("recipients/{}", changes.id));
            let earlier = list.recipients.into_iter().find(|own| own.id == changes.id);
            list.recipients = vec![client.json(request.json(&changed(earlier, *changes)?)).await?];
        }
        RecipientsCommand::Test { id } => {
            let result: TestResult =
                client.json(client.request(Method::POST, &format!("recipients/{id}/test"))).await?;
            return match &result.error {
                Some(cause) => bail!("the test did not reach {id}: {cause}"),
                None if args.json => print_json(&result),
                None => print(format_args!("{id}'s server took the test message")),
            };
        }
        RecipientsCommand::Delete { id } => {
            client.send(client.request(Method::DELETE, &format!("recipients/{id}"))).await?;
            list.recipients.retain(|own| own.id != id);
        }
    }
    if args.json { print_json(&list) } else { list.recipients.iter().try_for_each(show) }
}

fn changed(earlier: Option<RecipientStatus>, args: RecipientArgs) -> anyhow::Result<Recipient> {
    let kind = args
        .channel
        .or(earlier.as_ref().map(|own| own.channel))
        .context("a new recipient needs --channel")?;
    let own =
        earlier.as_ref().filter(|_| !args.reset).map(|own| own.wishes.clone()).unwrap_or_default();
    let earlier = earlier.filter(|own| own.channel == kind);
    let kept = |field: fn(&RecipientStatus) -> &Option<String>| field(earlier.as_ref()?).clone();
    // On the command line it would show in the list of processes and in the shell's history.
    let secret = args
        .secret_from_stdin
        .then(|| std::io::stdin().lines().next().context("no secret was given"))
        .transpose()?
        .transpose()?;
    let secret_of = |kinds: &[ChannelKind]| secret.clone().filter(|_| kinds.contains(&kind));
    let channel = Channel {
        kind,
        url: args.address,
        token: secret_of(&[ChannelKind::Ntfy, ChannelKind::Telegram]),
        password: secret_of(&[ChannelKind::Email]),
        secret: secret_of(&[ChannelKind::Webhook]),
        chat_id: args.chat_id.or(kept(|own| &own.chat_id)),
        from: args.from.or(kept(|own| &own.from)),
        to: args.to.or(kept(|own| &own.to)),
        username: args.username.or(kept(|own| &own.username)),
        keys: None,
    };
    let wishes = Wishes {
        language: args.language.or(own.language),
        zones: if args.zones.is_empty() { own.zones } else { args.zones },
        least_severity: args.least_severity.unwrap_or(own.least_severity),
        quiet_hours: args.quiet_hours.or(own.quiet_hours),
        timezone: args.timezone.or(own.timezone),
        repeat_minutes: args.repeat.unwrap_or(own.repeat_minutes),
        escalate_to: args.escalate_to.or(own.escalate_to),
        escalate_after_minutes: args.escalate_after.unwrap_or(own.escalate_after_minutes),
        escalations_only: args.escalations_only || own.escalations_only,
        brief_at: args.brief_at.or(own.brief_at),
        report_on: args.report_on.or(own.report_on),
    };
    Ok(Recipient { channel, wishes })
}

fn health(last: Option<Time>, failure: Option<&Failing>) -> String {
    match (failure, last) {
        (Some(own), _) => format!("FAILING since {}: {}", String::from(own.since), own.cause),
        (None, Some(time)) => format!("last delivered {}", String::from(time)),
        (None, None) => "nothing sent yet".into(),
    }
}

fn show(own: &RecipientStatus) -> anyhow::Result<()> {
    let place = own.to.as_ref().or(own.chat_id.as_ref()).unwrap_or(&own.address);
    print(format_args!(
        "{}  {} {place}  {}",
        own.id,
        own.channel.as_str(),
        health(own.last_delivery, own.failure.as_ref())
    ))?;
    let (wishes, usual) =
        (serde_json::to_value(&own.wishes)?, serde_json::to_value(Wishes::default())?);
    let mut set =
        wishes.as_object().into_iter().flatten().filter(|(name, value)| usual[name] != **value);
    set.try_for_each(|(name, value)| print(format_args!("  {name:24}{value}")))
}

pub async fn alerting(args: AlertingArgs) -> anyhow::Result<()> {
    let client = Client::as_owner(&args.client)?;
    let changes = Alerting {
        public_url: args.public_url,
        heartbeat_url: args.heartbeat_url,
        forecast_url: args.forecast_url,
    };
    let status: AlertingStatus =
        client.json(client.request(Method::PUT, "alerting").json(&changes)).await?;
    if args.client.json {
        return print_json(&status);
    }
    let heartbeat = status.heartbeat_address.map(|own| {
        format!("{own}  {}", health(status.last_heartbeat, status.heartbeat_failure.as_ref()))
    });
    [
        ("public address", status.public_url),
        ("heartbeat", heartbeat),
        ("forecasts", Some(status.forecast_address)),
    ]
    .into_iter()
    .try_for_each(|(name, value)| {
        print(format_args!("{name:16}{}", value.as_deref().unwrap_or("not set")))
    })
}
