//! The API's description, made from the same table and types that serve it.

use std::sync::Arc;

use aide::OperationOutput;
use aide::axum::ApiRouter;
use aide::openapi::{OpenApi, Parameter, ReferenceOr, SecurityScheme, Server};
use axum::routing::get;
use axum::{Json, Router};
use serde_json::json;

use super::types::ApiError;
use crate::Station;

/// Declares a file's `routes()`. Each route's comment is its description.
macro_rules! routes {
    ($($(#[doc = $doc:literal])+ $method:ident $path:literal => $handler:ident,)+) => {
        pub(super) fn routes() -> aide::axum::ApiRouter<$crate::Station> {
            aide::axum::ApiRouter::new()$(.api_route($path, routes!(@ $method)($handler, |operation| {
                let group = module_path!().rsplit(':').next().unwrap_or_default();
                operation.id(&format!("{group}_{}", stringify!($handler))).tag(group).description(concat!($($doc),+).trim())
            })))+
        }
    };
    (@ GET) => { aide::axum::routing::get_with };
    (@ POST) => { aide::axum::routing::post_with };
    (@ PUT) => { aide::axum::routing::put_with };
    (@ DELETE) => { aide::axum::routing::delete_with };
}

/// It is every route's default response.
impl OperationOutput for ApiError {
    type Inner = Self;
}

/// The routes, and `/openapi.json` to describe them.
pub(super) fn described(routes: ApiRouter<Station>) -> Router<Station> {
    let mut api = OpenApi::default();
    let token = SecurityScheme::Http {
        scheme: "bearer".into(),
        bearer_format: None,
        description: Some("From `artex-cli access add-token`.".into()),
        extensions: Default::default(),
    };
    let router = routes.finish_api_with(&mut api, |api| {
        api.title("ARTEX")
            .version(env!("CARGO_PKG_VERSION"))
            .server(Server { url: "/api/v1".into(), ..Server::default() })
            .security_scheme("token", token)
            .security_requirement("token")
            .default_response::<Json<ApiError>>()
    });
    // Handlers take the parts of a path by position, so only the path has their names.
    for (path, item) in api.paths.iter_mut().flat_map(|paths| &mut paths.paths) {
        let names = path.split('/').filter_map(|part| part.strip_prefix('{')?.strip_suffix('}'));
        let parameters = names.filter_map(|name| {
            let schema = json!({ "type": ["integer", "string"] });
            serde_json::from_value::<Parameter>(
                json!({ "in": "path", "name": name, "required": true, "schema": schema }),
            )
            .ok()
        });
        if let ReferenceOr::Item(item) = item {
            item.parameters.extend(parameters.map(ReferenceOr::Item));
        }
    }
    let api = Arc::new(api);
    router.route("/openapi.json", get(async move || Json(json!(*api))))
}
