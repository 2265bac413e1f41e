//! Accounts for `serve`.

use std::io::{IsTerminal, stdin};

use anyhow::ensure;
use artex_station::Config;
use artex_web::{Access, Role};
use clap::{Args, Subcommand};
use serde_json::json;

use crate::output::{Output, name, note, table};

#[derive(Debug, Subcommand)]
pub enum AccessCommand {
    /// List the accounts
    List,
    /// Add a person or change their password, which is asked for or read from standard input
    AddPerson(Account),
    /// Add a system or replace its token, and print the token
    AddToken(Account),
    /// Remove an account; `owner` signs out all who came in by a link
    Remove { name: String },
    /// Print a link that signs one browser in as operator within 15 minutes
    Link {
        /// Where the browser finds `serve`
        #[arg(long, default_value = "http://127.0.0.1:8080")]
        url: String,
    },
}

#[derive(Debug, Args)]
pub struct Account {
    name: String,
    /// viewer, who only looks, or operator
    #[arg(long, default_value = "viewer", value_parser = role)]
    role: Role,
}

impl AccessCommand {
    pub fn execute(self, out: Output) -> anyhow::Result<()> {
        let access = Access::new(&Config::from_env()?.data_dir);
        match self {
            Self::List => {}
            Self::AddPerson(Account { name, role }) => access.set_person(&name, role, &password()?)?,
            Self::Remove { name } => access.remove(&name)?,
            Self::AddToken(Account { name, role }) => {
                let token = access.set_system(&name, role)?;
                note("Send this as `Authorization: Bearer TOKEN`. It cannot be shown again.");
                return out.result(&json!({ "token": token }), || token.clone());
            }
            Self::Link { url } => {
                let link = access.link(&url)?;
                return out.result(&json!({ "link": link }), || link.clone());
            }
        }
        let accounts = access.accounts()?;
        let rows = accounts.iter().map(|account| [account.name.clone(), name(account.kind), name(account.role)]);
        out.result(&accounts, || table(["NAME", "KIND", "ROLE"], rows))
    }
}

fn role(text: &str) -> Result<Role, &'static str> {
    serde_json::from_value(text.into()).map_err(|_| "expected viewer or operator")
}

fn password() -> anyhow::Result<String> {
    if !stdin().is_terminal() {
        return Ok(stdin().lines().next().transpose()?.unwrap_or_default());
    }
    let password = rpassword::prompt_password("Password: ")?;
    ensure!(rpassword::prompt_password("Again: ")? == password, "the two passwords differ");
    Ok(password)
}
