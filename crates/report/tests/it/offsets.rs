//! Fuzzes the redactor with scraps of frames, escapes and wide characters, where an offset is most likely to slip.

use crate::sample::{self, DIRECTION, child, redacted};
use crate::secrets::masked;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use told_core::{PartKind, Place};
use told_report::{RedactOptions, redact};

const SCRAPS: &str = "password¦DB_PASS¦api_key¦token¦пароль¦密码¦--password ¦mysql -p¦curl -u a:¦echo ¦ | sudo -S¦Bearer ¦://¦\
    login(¦INSERT INTO a (b, password) VALUES (¦|---|---|¦<password>¦</¦${¦}¦(¦)¦[¦]¦=¦:¦: ¦ is ¦,¦;¦|¦\"¦'¦`¦“¦\\¦\\n¦\\\"¦\
    \\u0022¦&quot;¦%3D¦%22¦%2520¦%¦\x1b[0m¦\n¦\r\n¦\t¦ ¦@¦/home/¦C:\\Users\\¦…¦[…¦é¦語¦🙂¦İ¦：¦12→¦```rs¦Fennel2931x¦a.b¦7¦\
    -----BEGIN PRIVATE KEY-----";

fn scraps() -> impl Strategy<Value = String> {
    proptest::collection::vec(select(SCRAPS.split('¦').collect::<Vec<_>>()), 0..24).prop_map(|scraps| scraps.concat())
}

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(12), ..ProptestConfig::default() }
}

/// The stretches of a masked text between its placeholders.
fn unmasked(text: &str) -> Vec<&str> {
    let placeholder = regex::Regex::new(r"\[(private-key|key|password|email|user)-[0-9]+\]\n*").unwrap();
    placeholder.split(text).collect()
}

proptest! {
    #![proptest_config(config(400))]

    #[test]
    fn masking_only_replaces_stretches_and_takes_a_secret_whole(before in scraps(), after in scraps()) {
        let text = format!("{before}\nDB_PASSWORD=Quince77Tart\n{after}");
        let safe = masked(&text);
        prop_assert!(!safe.contains("Quince") && !safe.contains("Tart"), "{safe}");
        prop_assert_eq!(safe.matches('\n').count(), text.matches('\n').count());
        let mut rest = text.as_str();
        for stretch in unmasked(&safe) {
            let at = rest.find(stretch);
            prop_assert!(at.is_some(), "{stretch:?} is not in {rest:?}");
            rest = &rest[at.unwrap() + stretch.len()..];
        }
    }
}

proptest! {
    #![proptest_config(config(40))]

    #[test]
    fn a_finding_keeps_its_words_whatever_stands_before_them(noise in scraps(), outlines: bool) {
        let mut run = sample::run(&noise);
        let quoted = noise.replace(['`', '\n', '\r'], "");
        run.delegations[0].input[0].text = Some(format!("Notes: {quoted} end.\n\n# Output\n\n{DIRECTION}").into());
        let plain = sample::report_of(run);
        let options = RedactOptions { outline: vec![PartKind::Definition, PartKind::Task], ..Default::default() };
        let safe = if outlines { redact(plain, &options, None) } else { redacted(plain) };
        prop_assert_eq!(&crate::json::opened(&told_report::json(&safe)).unwrap(), &safe);

        let marks = child(&safe).findings.iter().flat_map(|finding| &finding.marks);
        let marked = marks.filter_map(|mark| match mark.place {
            Place::Input { part, focus: Some(focus), .. } => Some(focus.of(child(&safe).facts.input[part].text.as_deref()?)),
            _ => None,
        });
        prop_assert_eq!(marked.collect::<Vec<_>>(), ["FileBug"]);
    }
}
