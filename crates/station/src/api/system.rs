//! Routes for the station itself: its facts, its events and its database.

use artex_board::Server;
use artex_mission::Settings;
use axum::Json;
use axum::extract::State;
use axum::response::sse::{self, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use futures_util::StreamExt;

use super::Answer;
use super::types::{ApiError, Connection, ErrorCode, Info};
use crate::{Station, database, rehearsal};

routes! {
    /// Gives facts about this station.
    GET "/info" => info,
    /// Streams the board as server-sent events: its present state, then its changes.
    GET "/events" => events,
    /// Says which database is in use.
    GET "/connection" => connection,
    /// Moves this station to another database.
    PUT "/connection" => connect,
}

async fn info(State(station): State<Station>) -> Json<Info> {
    let config = &station.0.config;
    Json(Info {
        version: env!("CARGO_PKG_VERSION"),
        data_dir: config.data_dir.display().to_string(),
        mission_endings: artex_formats::ENDINGS.to_vec(),
        elevation_endings: artex_formats::ELEVATION_ENDINGS.to_vec(),
        default_settings: Settings::default(),
        max_speedup: artex_sim::MAX_SPEEDUP,
        max_simulators: rehearsal::MAX_SIMULATORS,
        offline: config.tile_server.is_none(),
    })
}

async fn events(State(station): State<Station>) -> Response {
    Sse::new(station.events().map(|event| sse::Event::default().json_data(event)))
        .keep_alive(KeepAlive::default())
        .into_response()
}

async fn connection(State(station): State<Station>) -> Answer<Connection> {
    Ok(Json(match database::chosen(&station.0.config)? {
        Connection::Server(server) => Connection::Server(Server { password: None, ..server }),
        other => other,
    }))
}

async fn connect(State(station): State<Station>, Json(mut wanted): Json<Connection>) -> Answer<()> {
    let config = &station.0.config;
    if config.database_url.is_some() || wanted == Connection::Environment {
        return Err(ApiError::new(ErrorCode::Refused, "ARTEX_DATABASE_URL is set, and unset, in the environment"));
    }
    // The stored password goes only to the server and user that it was typed for.
    if let (Connection::Server(new), Ok(Connection::Server(old))) = (&mut wanted, database::chosen(config))
        && new.password.is_none()
        && (&new.host, new.port, &new.user) == (&old.host, old.port, &old.user)
    {
        new.password = old.password;
    }
    Ok(Json(station.connect(&wanted).await?))
}
