//! Who may use a station. It is kept in the data folder, so that orders need no database.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, ensure};
use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// Longer than any shift, so that nobody is asked for a password with aircraft in the air.
pub(crate) const SESSION_LASTS: Duration = Duration::from_secs(30 * 24 * 3600);
const INVITATION_LASTS: Duration = Duration::from_secs(15 * 60);
const LEAST_PASSWORD_CHARS: usize = 10;
/// Whoever can run ARTEX on this computer, and so could read its data folder anyway.
const OWNER: &str = "owner";

/// What somebody may do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// Looks, and changes nothing.
    Viewer,
    /// Does everything.
    Operator,
}

/// How an account proves who it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// Signs in with a password.
    Person,
    /// Sends a token with each request.
    System,
}

/// An account, without its secret.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Caller {
    /// In lower case.
    pub name: String,
    /// What it may do.
    pub role: Role,
    /// How it proves who it is.
    pub kind: Kind,
}

#[derive(Serialize, Deserialize)]
struct Account {
    role: Role,
    kind: Kind,
    /// Argon2 of a password, or SHA-256 of a token.
    secret: String,
}

#[derive(Serialize, Deserialize)]
struct Session {
    name: String,
    until: SystemTime,
}

/// Sessions and invitations are kept by the digest of their key.
#[derive(Default, Serialize, Deserialize)]
struct Book {
    accounts: BTreeMap<String, Account>,
    sessions: BTreeMap<String, Session>,
    invitations: BTreeMap<String, SystemTime>,
}

impl Book {
    fn caller(&self, name: &str) -> Option<Caller> {
        let (role, kind) = match self.accounts.get(name) {
            Some(account) => (account.role, account.kind),
            None if name == OWNER => (Role::Operator, Kind::Person),
            None => return None,
        };
        Some(Caller { name: name.to_owned(), role, kind })
    }

    fn open_session(&mut self, name: &str) -> String {
        let key = new_key();
        self.sessions.insert(digest(&key), Session { name: name.to_owned(), until: SystemTime::now() + SESSION_LASTS });
        key
    }

    fn remove(&mut self, name: &str) -> bool {
        let sessions = self.sessions.len();
        self.sessions.retain(|_, session| session.name != name);
        self.accounts.remove(name).is_some() || self.sessions.len() < sessions
    }
}

/// The accounts of one data folder. A change holds at once in every process. All calls block.
#[derive(Clone, Debug)]
pub struct Access {
    path: PathBuf,
}

impl Access {
    /// There are no accounts until somebody adds one.
    pub fn new(data_dir: &Path) -> Self {
        Self { path: data_dir.join("access.json") }
    }

    /// Every account, by name.
    pub fn accounts(&self) -> anyhow::Result<Vec<Caller>> {
        let book = self.read()?;
        Ok(book.accounts.keys().filter_map(|name| book.caller(name)).collect())
    }

    /// Adds a person, or gives one a new role and password and signs them out everywhere.
    pub fn set_person(&self, name: &str, role: Role, password: &str) -> anyhow::Result<()> {
        ensure!(
            password.chars().count() >= LEAST_PASSWORD_CHARS,
            "a password needs at least {LEAST_PASSWORD_CHARS} characters"
        );
        let secret = Argon2::default().hash_password(password.as_bytes())?.to_string();
        self.set(name, Account { role, kind: Kind::Person, secret })
    }

    /// Adds a system, or replaces its token. Only its digest is kept, so it cannot be shown again.
    pub fn set_system(&self, name: &str, role: Role) -> anyhow::Result<String> {
        let token = format!("artex_{}", new_key());
        self.set(name, Account { role, kind: Kind::System, secret: digest(&token) })?;
        Ok(token)
    }

    /// Removes an account. Removing `owner` signs out everyone who came in by a link.
    pub fn remove(&self, name: &str) -> anyhow::Result<()> {
        ensure!(self.change(|book| book.remove(&plain(name)))?, "there is no account {name}");
        Ok(())
    }

    /// A link to the server at `url` that signs one browser in as the owner, if it is used soon.
    pub fn link(&self, url: &str) -> anyhow::Result<String> {
        Ok(format!("{}/enter?key={}", url.trim_end_matches('/'), self.invite()?))
    }

    fn invite(&self) -> anyhow::Result<String> {
        let key = new_key();
        self.change(|book| book.invitations.insert(digest(&key), SystemTime::now() + INVITATION_LASTS))?;
        Ok(key)
    }

    /// Trades an invitation for a session's key.
    pub(crate) fn accept(&self, invitation: &str) -> anyhow::Result<Option<String>> {
        if !self.read()?.invitations.contains_key(&digest(invitation)) {
            return Ok(None);
        }
        self.change(|book| book.invitations.remove(&digest(invitation)).map(|_| book.open_session(OWNER)))
    }

    /// Trades a name and password for a session's key.
    pub(crate) fn sign_in(&self, name: &str, password: &str) -> anyhow::Result<Option<String>> {
        let name = plain(name);
        let Some(account) = self.read()?.accounts.remove(&name).filter(|account| account.kind == Kind::Person) else {
            return Ok(None);
        };
        if Argon2::default().verify_password(password.as_bytes(), &PasswordHash::new(&account.secret)?).is_err() {
            return Ok(None);
        }
        self.change(|book| {
            let is_unchanged = book.accounts.get(&name).is_some_and(|now| now.secret == account.secret);
            is_unchanged.then(|| book.open_session(&name))
        })
    }

    pub(crate) fn sign_out(&self, key: &str) -> anyhow::Result<()> {
        self.change(|book| drop(book.sessions.remove(&digest(key))))
    }

    /// Whose token or session this is.
    pub(crate) fn identify(&self, key: &str) -> anyhow::Result<Option<Caller>> {
        let (book, digest) = (self.read()?, digest(key));
        let system = book.accounts.iter().find(|(_, account)| account.secret == digest).map(|(name, _)| name);
        Ok(system.or(book.sessions.get(&digest).map(|session| &session.name)).and_then(|name| book.caller(name)))
    }

    fn set(&self, name: &str, account: Account) -> anyhow::Result<()> {
        let name = plain(name);
        let is_name = name.chars().all(|c| c.is_alphanumeric() || "-_.@".contains(c));
        ensure!(is_name && (1..=64).contains(&name.chars().count()), "a name is 1 to 64 letters, digits and -_.@");
        ensure!(name != OWNER, "the name {OWNER} is kept for those who come in by a link");
        self.change(|book| {
            let is_other_kind = book.accounts.get(&name).is_some_and(|old| old.kind != account.kind);
            ensure!(!is_other_kind, "{name} is another kind of account; remove it first");
            book.remove(&name);
            book.accounts.insert(name, account);
            Ok(())
        })?
    }

    /// The book, without what has expired.
    fn read(&self) -> anyhow::Result<Book> {
        let read = match std::fs::read(&self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Book::default()),
            read => read.and_then(|bytes| Ok(serde_json::from_slice(&bytes)?)),
        };
        let mut book = read.with_context(|| format!("cannot read {}", self.path.display()))?;
        let now = SystemTime::now();
        book.sessions.retain(|_, session| session.until > now);
        book.invitations.retain(|_, until| *until > now);
        Ok(book)
    }

    fn change<T>(&self, change: impl FnOnce(&mut Book) -> T) -> anyhow::Result<T> {
        let turn = File::create(self.path.with_extension("lock"))?;
        turn.lock()?;
        let mut book = self.read()?;
        let result = change(&mut book);
        artex_board::write_secret(&self.path, &serde_json::to_string_pretty(&book)?)?;
        Ok(result)
    }
}

fn plain(name: &str) -> String {
    name.trim().to_lowercase()
}

fn new_key() -> String {
    [(); 2].map(|()| uuid::Uuid::new_v4().simple().to_string()).concat()
}

fn digest(key: &str) -> String {
    format!("{:x}", Sha256::digest(key))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sessions_and_invitations_expire() {
        let folder = tempfile::tempdir().unwrap();
        let access = Access::new(folder.path());
        let session = access.accept(&access.invite().unwrap()).unwrap().unwrap();
        let invitation = access.invite().unwrap();
        assert_eq!(access.identify(&invitation).unwrap(), None);
        assert_eq!(access.identify(&session).unwrap().unwrap().name, OWNER);

        let age = |book: &mut Book| {
            book.sessions.values_mut().for_each(|session| session.until -= SESSION_LASTS);
            book.invitations.values_mut().for_each(|until| *until -= INVITATION_LASTS);
        };
        access.change(age).unwrap();
        assert_eq!(access.identify(&session).unwrap(), None);
        assert_eq!(access.accept(&invitation).unwrap(), None);
    }
}
