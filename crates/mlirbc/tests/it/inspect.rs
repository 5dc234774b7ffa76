//! Reports and dumps account for every byte, of whole files and of damaged ones.

use std::fs;
use std::path::Path;

use mlirbc::dump::{Role, dump};
use mlirbc::inspect::{Category, Report};
use mlirbc::{Bytes, Catalog, LoadOptions, SaveOptions};

fn fixtures() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/builtin"))
}

/// A named profile spares each of the many files a search for one.
fn options() -> LoadOptions {
    LoadOptions { profile: Some("mlir-22".to_owned()), ..LoadOptions::default() }
}

/// Checks the dump and the report of a file, and gives whether it is whole.
fn account_for(bytes: Vec<u8>, options: &LoadOptions) -> bool {
    let bytes = Bytes::from(bytes);
    let Ok(file) = Catalog::new(&bytes, options) else { return false };
    let mut end = 0;
    let dumped = dump(&file, |line| {
        assert!(line.range.start == end && line.range.end >= end, "{line:?}");
        assert!(line.role != Role::Unread || file.damage().is_some(), "{line:?}");
        assert!(!line.meaning.to_string().contains(char::is_control), "{line:?}");
        end = line.range.end;
        Ok(())
    });
    dumped.unwrap();
    assert_eq!(end, bytes.len());

    let report = Report::new(&file, 2);
    assert_eq!(report.sections.iter().map(|section| section.size).sum::<usize>(), bytes.len());
    assert_eq!(report.contents.iter().map(|sum| sum.size).sum::<usize>(), bytes.len());
    file.damage().is_none()
}

#[test]
fn whole_files() {
    let options = options();
    for path in fs::read_dir(fixtures()).unwrap().map(|entry| entry.unwrap().path()) {
        if path.extension().is_some_and(|extension| extension == "mlirbc") {
            assert!(account_for(fs::read(&path).unwrap(), &options), "{}", path.display());
        }
    }
}

#[test]
fn cut_and_changed_files() {
    let options = options();
    for name in ["resources.mlirbc", "successors.v3.mlirbc"] {
        let whole = fs::read(fixtures().join(name)).unwrap();
        for offset in (0..whole.len()).step_by(3) {
            assert!(!account_for(whole[..offset].to_vec(), &options));
            let mut changed = whole.clone();
            changed[offset] ^= 1 << (offset % 8);
            account_for(changed, &options);
        }
    }
}

#[test]
fn users_are_found_for_more_entries_than_one_search_holds() {
    let op = |n| format!("\"demo.op\"() {{values = [[{} : i32], 7 : i32]}} : () -> ()\n", 1000 + n);
    let text = Bytes::from((0..300).map(op).collect::<String>());
    let converted = mlirbc::convert(&text, &options(), &SaveOptions::default()).unwrap();
    let bytes = Bytes::from(converted.bytecode.to_vec().unwrap());
    let report = Report::new(&Catalog::new(&bytes, &options()).unwrap(), 400);

    let constants: Vec<_> = report.largest.iter().filter(|entry| entry.category == Category::Constants).collect();
    assert_eq!(constants.len(), 301);
    for entry in constants {
        let users = entry.users.as_ref().unwrap();
        let number: usize = entry.text.trim_end_matches(" : i32").parse().unwrap();
        let (count, line) = if number == 7 { (300, 1) } else { (1, number - 999) };
        assert_eq!((users.count, users.first[0].location.clone()), (count, Some(format!("loc(\"<stdin>\":{line}:1)"))));
    }
}
