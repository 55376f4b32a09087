//! Whatever a receiver accepts, the reader reads.

use super::otlp_encodings::protobuf;
use super::traces::{called_as_a_tool, export};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use told_sources::otlp_export::{Encoding, Signal, split_by_trace};
use told_sources::{Context, Machine};

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 400, rng_seed: RngSeed::Fixed(18), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn a_damaged_export_is_refused_or_its_pieces_are_read_without_a_problem(
        is_json: bool,
        changes in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 0..3),
        cut in prop::option::weighted(0.1, any::<prop::sample::Index>()),
    ) {
        let spans = called_as_a_tool(|_| {});
        let (mut bytes, encoding) = match is_json {
            true => (export("pydantic-ai", &spans).to_string().into_bytes(), Encoding::Json),
            false => (protobuf(&spans), Encoding::Protobuf),
        };
        changes.iter().for_each(|(place, byte)| *place.get_mut(&mut bytes) = byte & 0x7f);
        bytes.truncate(cut.map_or(usize::MAX, |cut| cut.index(bytes.len())));

        let pieces = split_by_trace(&bytes, Signal::Spans, encoding);
        prop_assert!(!changes.is_empty() || cut.is_some() || pieces.as_ref().is_ok_and(|pieces| pieces.len() == 1));
        for piece in pieces.unwrap_or_default().into_values() {
            let folder = tempfile::tempdir().unwrap();
            std::fs::write(folder.path().join(if is_json { "piece.jsonl" } else { "piece.pb" }), piece).unwrap();
            let machine = Machine::at(folder.path());
            let reading = told_sources::discover(Some(folder.path()), &machine).unwrap()[0].read(&Context::new(&machine));
            prop_assert!(reading.problems.is_empty() && reading.skipped.is_empty(), "{reading:?}");
        }
    }
}
