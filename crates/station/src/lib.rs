//! The station: upkeep, rehearsals, map tiles and the API.
