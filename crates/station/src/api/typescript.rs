//! Keeps the UI's types the same as the API's. `cargo xtask types` writes them; otherwise this checks them.

use std::collections::BTreeMap;

use ts_rs::{Config, TS, TypeVisitor};

use super::types::*;

struct Declarations {
    config: Config,
    by_name: BTreeMap<String, String>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        // Built-in types have no declaration, but may hold types that do.
        if T::output_path().is_some() {
            let text = format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&self.config));
            if self.by_name.insert(T::ident(&self.config), text).is_some() {
                return;
            }
        }
        T::visit_dependencies(self);
        T::visit_generics(self);
    }
}

#[test]
fn the_ui_s_types_are_current() {
    let mut all = Declarations { config: Config::new().with_large_int("number"), by_name: BTreeMap::new() };
    all.visit::<(super::missions::Types, super::plans::Types, Info, Submission, Posted, JobMap)>();
    all.visit::<(OrderRequest, OrderSent, Connection, Event, ApiError)>();
    all.visit::<(super::jobs::Types, super::library::Types, super::log::Types, super::settings::Types)>();
    all.visit::<(super::health::Types, super::maps::Types)>();
    let declarations: Vec<String> = all.by_name.into_values().collect();
    let text = format!("// Written from the Rust types by `cargo xtask types`.\n\n{}", declarations.join("\n"));
    let text: String = text.lines().flat_map(|line| [line.trim_end(), "\n"]).collect();

    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../ui/src/api/generated.ts");
    if std::env::var_os("ARTEX_WRITE_TYPES").is_some() {
        std::fs::write(path, &text).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == text, "run `cargo xtask types`");
}
