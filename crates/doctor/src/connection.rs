//! Why a database cannot be reached or used.

use std::io::ErrorKind;

use artex_board::{PgConnectOptions, PrivateServerError};

use crate::Finding;
use crate::session::Session;

/// Why the private server did not start, or the stored choice of database cannot be read.
pub fn unlocated(error: &anyhow::Error) -> Finding {
    let finding = match error.downcast_ref() {
        Some(PrivateServerError::NotInstalled) => Finding::fault(
            "postgres_missing",
            "PostgreSQL 15 or later is not installed, so there is no private database.",
            "Install PostgreSQL, or set ARTEX_POSTGRES_DIR to the folder with its programs.",
        ),
        Some(PrivateServerError::OtherVersion(version)) => Finding::fault(
            "cluster_other_version",
            format!("The private database was made by PostgreSQL {version}, which is not installed. It is untouched."),
            format!("Install PostgreSQL {version} again. To move to a newer one, back up with it and then restore."),
        ),
        Some(PrivateServerError::Files(_)) => Finding::fault(
            "folder_permissions",
            "The private database's files cannot be used.",
            "Give this user the folder `postgres` in the data folder, or start ARTEX as the user who made it.",
        ),
        Some(PrivateServerError::Program { output, .. }) if output.contains("ermission") => Finding::fault(
            "folder_permissions",
            "PostgreSQL does not accept the permissions of the private database's folder.",
            "Make `postgres/cluster` in the data folder private to its owner, who must be able to write all of it.",
        ),
        Some(PrivateServerError::Program { .. }) => Finding::fault(
            "private_server_failed",
            "The private database does not start.",
            "Read `postgres/server.log` in the data folder. An antivirus program may be holding its files.",
        ),
        None if error.is::<tokio::time::error::Elapsed>() => Finding::fault(
            "private_server_stuck",
            "The private database has not started: another ARTEX process is stuck starting or stopping it.",
            "End the other ARTEX processes, and try again.",
        ),
        None => Finding::fault(
            "address_unreadable",
            "The database's address cannot be read.",
            "Correct ARTEX_DATABASE_URL, or enter the server again on the Connection screen.",
        ),
    };
    finding.seen(format!("{error:#}"))
}

pub(crate) fn explain(error: &sqlx::Error, options: &PgConnectOptions) -> Finding {
    let (user, server) = (options.get_username(), format!("{}:{}", options.get_host(), options.get_port()));
    let database = options.get_database().unwrap_or(user);
    let port_taken = || {
        let remedy = "Check the port. If it is right, stop the program that has taken it and start PostgreSQL.";
        Finding::fault("port_taken", format!("Something other than PostgreSQL answers at {server}."), remedy)
    };
    let tls = || {
        let remedy = "Switch `ssl` on at the server, use the name that is on its certificate, and give ARTEX the \
                      certificate of whoever issued it.";
        Finding::fault("tls", format!("No trusted, encrypted connection to {server} can be made."), remedy)
    };
    let finding = match error {
        sqlx::Error::Io(cause) => match cause.kind() {
            ErrorKind::ConnectionRefused | ErrorKind::NotFound => Finding::fault(
                "server_stopped",
                format!("No server is listening at {server}."),
                "Start PostgreSQL. If it runs, check its `port` and `listen_addresses`.",
            ),
            ErrorKind::TimedOut => Finding::fault(
                "timed_out",
                format!("{server} does not answer."),
                "Check the network and the firewall, and that the server is not frozen or asleep.",
            ),
            // This is how the TLS library's refusals arrive.
            ErrorKind::InvalidData => tls(),
            ErrorKind::UnexpectedEof | ErrorKind::ConnectionReset => port_taken(),
            _ => Finding::fault(
                "unreachable",
                format!("{server} cannot be reached."),
                "Check its name, and the network.",
            ),
        },
        sqlx::Error::Tls(_) => tls(),
        sqlx::Error::Protocol(_) => port_taken(),
        sqlx::Error::Database(said) => match said.code().as_deref().unwrap_or_default() {
            "28P01" => Finding::fault(
                "wrong_password",
                format!("The server has no user {user} with this password."),
                "Enter the user and password again, on the Connection screen or in ARTEX_DATABASE_URL.",
            ),
            "28000" if said.message().contains("pg_hba.conf") => Finding::fault(
                "no_hba_entry",
                "The server's pg_hba.conf does not let this computer in.",
                format!(
                    "Add this line at its top, and reload the server: {}",
                    hba_line(said.message(), database, user)
                ),
            ),
            "28000" => Finding::fault(
                "unknown_user",
                format!("The server does not let the user {user} in."),
                "Check the name, and that the role exists and may log in.",
            ),
            "3D000" => Finding::fault(
                "database_missing",
                format!("The server has no database {database}."),
                format!("Check the name, or create it: create database \"{database}\" owner \"{user}\";"),
            ),
            "53300" => Finding::fault(
                "too_many_connections",
                "The server has no connection to spare.",
                "Close programs that use it, or raise its `max_connections` or the role's connection limit.",
            ),
            "53100" => Finding::fault("disk_full", "The server's disk is full.", "Free some space on it."),
            "57P03" => Finding::fault("server_starting", "The server is starting or stopping.", "Try again shortly."),
            "42501" => no_rights(user),
            _ => Finding::fault("database_error", "The server refused a request.", "Read the server's log."),
        },
        _ => Finding::fault("database_error", "The server's answer cannot be used.", "Read the server's log."),
    };
    finding.seen(error)
}

/// The server's refusal quotes this computer's address as it sees it, in whatever language it speaks.
fn hba_line(refusal: &str, database: &str, user: &str) -> String {
    let words = refusal.split(|c: char| !(c.is_ascii_hexdigit() || c == '.' || c == ':'));
    let (kind, range) = match words.filter_map(|word| word.parse::<std::net::IpAddr>().ok()).next() {
        Some(address) => {
            let kind = if address.is_loopback() { "host" } else { "hostssl" };
            (kind, format!(" {address}/{}", if address.is_ipv4() { 32 } else { 128 }))
        }
        None => ("local", String::new()),
    };
    format!("{kind} \"{database}\" \"{user}\"{range} scram-sha-256")
}

fn no_rights(user: &str) -> Finding {
    let remedy = format!("Let {user} create a schema in the database or, if the schema `artex` exists, own it.");
    Finding::fault("no_rights", format!("The user {user} may not use the board."), remedy)
}

#[derive(sqlx::FromRow)]
struct Server {
    version: i32,
    user: String,
    read_only: bool,
    may_use: bool,
    connections: i64,
    most_connections: i64,
}

/// Checks the server as a whole. Returns whether the other checks can run on it.
pub(crate) async fn examine(session: &mut Session, findings: &mut Vec<Finding>) -> sqlx::Result<bool> {
    let known = findings.len();
    for server in session.rows::<Server>(include_str!("sql/server.sql")).await? {
        if server.version < 15 {
            let message = format!("The server runs PostgreSQL {}, and ARTEX needs 15 or later.", server.version);
            findings.push(Finding::fault("old_server", message, "Upgrade it, or use the private database."));
        } else if server.read_only {
            let remedy = "Connect to the primary server, and switch `default_transaction_read_only` off.";
            findings.push(Finding::fault("read_only", "The database is read-only.", remedy));
        } else if !server.may_use {
            findings.push(no_rights(&server.user));
        } else if server.connections * 10 >= server.most_connections * 9 {
            let remedy = "Close programs that use it, or raise its `max_connections`.";
            let finding = Finding::warning("few_connections_left", "The server is nearly out of connections.", remedy);
            findings.push(finding.seen(format!("{} of {} are in use", server.connections, server.most_connections)));
            return Ok(true);
        }
    }
    Ok(findings.len() == known)
}
