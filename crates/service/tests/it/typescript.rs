//! The UI's types are generated from Rust's. `UPDATE=1 cargo test --test it typescript` writes them again.

use std::any::TypeId;
use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use ts_rs::{Config, TS, TypeVisitor};

/// The types that cross to the UI. Each brings along those that it names.
fn visit_roots(types: &mut Declarations) {
    types.visit::<told_report::PageData>();
    types.visit::<told_service::window::Answers>();
    types.visit::<told_service::window::Request>();
    types.visit::<told_service::window::WindowState>();
}

struct Declarations {
    config: Config,
    seen: HashSet<TypeId>,
    by_name: BTreeMap<String, String>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if T::output_path().is_none() || !self.seen.insert(TypeId::of::<T>()) {
            return;
        }
        let (name, declaration) = (T::ident(&self.config), T::decl(&self.config));
        let text = format!("{}export {declaration}\n", T::docs().unwrap_or_default());
        let earlier = self.by_name.insert(name.clone(), text.clone());
        assert!(earlier.is_none_or(|earlier| earlier == text), "two types are named {name}");
        T::visit_dependencies(self);
    }
}

#[test]
fn the_generated_types_are_current() {
    let config = Config::new().with_large_int("number");
    let mut types = Declarations { config, seen: HashSet::new(), by_name: BTreeMap::new() };
    visit_roots(&mut types);
    let header = "// Generated from Rust by crates/service/tests/it/typescript.rs. Do not edit.\n".to_owned();
    let generated = [header].into_iter().chain(types.by_name.into_values()).collect::<Vec<_>>().join("\n");
    let generated: String = generated.lines().flat_map(|line| [line.trim_end(), "\n"]).collect();

    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../ui/src/generated/index.ts");
    if std::env::var_os("UPDATE").is_some() {
        std::fs::write(&path, &generated).unwrap();
    }
    let committed = std::fs::read_to_string(&path).unwrap();
    assert!(committed.lines().eq(generated.lines()), "stale: run `UPDATE=1 cargo test --test it typescript`");
}
