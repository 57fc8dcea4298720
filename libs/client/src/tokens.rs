//! `token`.

use reqwest::Method;
use serde_json::json;
use smartfarm_schemas::access::{IssuedToken, NewToken, TokenList, TokenStatus};

use super::Client;
use crate::args::{Nested, TokenCommand};
use crate::terminal::{print, print_json};

pub async fn token(Nested { command, client: args }: Nested<TokenCommand>) -> anyhow::Result<()> {
    let client = Client::as_owner(&args)?;
    match command {
        TokenCommand::Create { role, name } => {
            let request = client.request(Method::POST, "tokens").json(&NewToken { role, name });
            let issued: IssuedToken = client.json(request).await?;
            if args.json {
                return print_json(&issued);
            }
            let TokenStatus { id, name, .. } = &issued.status;
            eprintln!(
                "This is shown once, and callers without a token are now refused. On NATS it is the \
                 password of the user {id}, and on MQTT of {id}-mqtt; there it asks as {name}."
            );
            print(issued.token)
        }
        TokenCommand::List => {
            let list: TokenList = client.json(client.request(Method::GET, "tokens")).await?;
            if args.json {
                return print_json(&list);
            }
            list.tokens.into_iter().try_for_each(
                |TokenStatus { id, name, role, created, revoked }| {
                    let (day, state) =
                        (&String::from(created)[..10], if revoked { "  (revoked)" } else { "" });
                    print(format_args!("{id}  {:6}  {day}  {name}{state}", role.as_str()))
                },
            )
        }
        TokenCommand::Revoke { id, force } => {
            client
                .send(client.request(Method::DELETE, &format!("tokens/{id}?force={force}")))
                .await?;
            if args.json {
                print_json(&json!({"revoked": id}))
            } else {
                print(format_args!("revoked {id}"))
            }
        }
    }
}
