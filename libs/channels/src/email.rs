//! E-mail, through the user's own mail server.

use std::net::IpAddr;

use lettre::message::header::ContentType;
use lettre::message::{Attachment, Mailbox, MultiPart, SinglePart};
use lettre::transport::smtp::Error;
use lettre::transport::smtp::authentication::Credentials;
use lettre::transport::smtp::client::{Tls, TlsParameters};
use lettre::{AsyncSmtpTransport, AsyncTransport, Tokio1Executor};
use smartfarm_notices::Message;
use smartfarm_schemas::recipients::{Channel, checked_url};
use smartfarm_schemas::wire::Malformed;

use crate::{PATIENCE, Undelivered};

/// From and to.
pub fn mailboxes(channel: &Channel) -> Result<[Mailbox; 2], Malformed> {
    let parse = |text: Option<&String>| {
        let text = text.map_or("", String::as_str);
        text.parse().map_err(|_| Malformed(format!("{text:?} is not one e-mail address")))
    };
    Ok([parse(channel.from.as_ref().or(channel.to.as_ref()))?, parse(channel.to.as_ref())?])
}

fn undelivered(error: Error) -> Undelivered {
    match error.status() {
        Some(code) => Undelivered {
            cause: format!("the mail server answered {code}"),
            is_lasting: error.is_permanent(),
        },
        None if error.is_tls() || error.to_string().contains("certificate") => {
            Undelivered::for_now("TLS with the mail server failed")
        }
        None if error.is_client() => {
            Undelivered::for_good("the mail server offers no STARTTLS, or no way to sign in")
        }
        None => Undelivered::for_now("the mail server cannot be reached"),
    }
}

fn transport(channel: &Channel) -> Result<AsyncSmtpTransport<Tokio1Executor>, Undelivered> {
    let url = checked_url(channel.url(), &["smtp", "smtps"])?;
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    let is_local = host == "localhost" || host.parse::<IpAddr>().is_ok_and(|own| own.is_loopback());
    let parameters = || TlsParameters::new(host.to_owned()).map_err(undelivered);
    let (tls, usual_port) = match url.scheme() {
        "smtps" => (Tls::Wrapper(parameters()?), 465),
        _ if is_local => (Tls::None, 25),
        // A password never crosses a network in the clear.
        _ if channel.password.is_some() => (Tls::Required(parameters()?), 587),
        _ => (Tls::Opportunistic(parameters()?), 25),
    };
    let mut builder = AsyncSmtpTransport::<Tokio1Executor>::builder_dangerous(host)
        .port(url.port().unwrap_or(usual_port))
        .tls(tls);
    if let Some((username, password)) = channel.username.clone().zip(channel.password.clone()) {
        builder = builder.credentials(Credentials::new(username, password));
    }
    Ok(builder.build())
}

pub async fn send(channel: &Channel, message: &Message) -> Result<(), Undelivered> {
    let [from, to] = mailboxes(channel)?;
    let id = format!(
        "<{}.{}@{}>",
        message.id,
        to.email.user().replace(|c: char| !c.is_ascii_alphanumeric(), "-"),
        from.email.domain()
    );
    let (mail, text) =
        (lettre::Message::builder().from(from).to(to), SinglePart::plain(message.text_with_link()));
    let mail = mail.subject(&message.title).message_id(Some(id));
    let mail = match message.page.clone() {
        // Mail programs drop the charts of a page that they show themselves.
        Some(page) => {
            let page = Attachment::new("report.html".into()).body(page, ContentType::TEXT_HTML);
            mail.multipart(MultiPart::mixed().singlepart(text).singlepart(page))
        }
        None => mail.singlepart(text),
    };
    let mail = mail.map_err(|error| Undelivered::for_good(error.to_string()))?;
    match tokio::time::timeout(PATIENCE, transport(channel)?.send(mail)).await {
        Ok(sent) => sent.map(drop).map_err(undelivered),
        Err(_) => Err(Undelivered::for_now("the mail server did not answer in time")),
    }
}
