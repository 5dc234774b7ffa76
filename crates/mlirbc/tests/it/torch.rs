//! Choosing between the two builds that have torch-mlir's dialects, and moving between them.

use mlirbc::{Document, LoadOptions, Result, SaveOptions};

const TORCH: &str = "torch-mlir-2026.10";
const IREE: &str = "iree-3.14";
const MODEL: &[u8] = include_bytes!("../../../../fixtures/torch/torch-mlir.mlirbc");

fn load(input: impl Into<Vec<u8>>) -> Result<Document> {
    Document::load(input.into(), &LoadOptions::default())
}

/// A file for a target, with the producer string that both builds write.
fn written(document: Document, target: &str) -> Result<Vec<u8>> {
    let producer = Some(b"MLIR24.0.0git".to_vec());
    Ok(document.save(&SaveOptions { target: Some(target.into()), producer, ..SaveOptions::default() })?.to_vec()?)
}

#[test]
fn the_bytes_tell_the_two_builds_apart() {
    for (target, property) in [(TORCH, "{dimension_map = array<i64: 0>}"), (IREE, "<dimension_map = [0]>")] {
        let document = load(written(load(MODEL).unwrap(), target).unwrap()).unwrap();
        assert_eq!(document.profile(), target);
        assert!(document.to_text().unwrap().contains(property), "{target}");
    }
}

#[test]
fn a_model_comes_back_from_iree_unchanged() {
    let in_iree = load(written(load(MODEL).unwrap(), IREE).unwrap()).unwrap();
    let back = load(written(in_iree, TORCH).unwrap()).unwrap();
    assert_eq!(back.to_text().unwrap(), load(MODEL).unwrap().to_text().unwrap());
}

#[test]
fn text_is_read_in_the_first_profile_that_has_its_dialects() {
    assert_eq!(load("%0 = torch.constant.int 1").unwrap().profile(), TORCH);
    assert_eq!(load("%0 = torch.constant.int 1\nutil.global @g : i32").unwrap().profile(), IREE);
}

#[test]
fn an_unknown_op_is_not_blamed_on_its_dialect() {
    let message = load("%0 = torch.aten.made_up : !torch.int").unwrap_err().to_string();
    assert!(message.contains("torch.aten.made_up") && !message.contains("no table has the dialect"), "{message}");
}

#[test]
fn ill_formed_types_are_refused() {
    for (ty, cause) in [
        ("list<!torch.int>", "without its '!torch.'"),
        ("list<i32>", "torch.i32"),
        ("list<list>", "expected '<'"),
        ("vtensor<[2]>", "expected ','"),
        ("vtensor<[-2],f32>", "a size or '?'"),
        ("vtensor<[2],i32>", "signed or unsigned"),
    ] {
        let message = load(format!("%0 = torch.prim.Uninitialized : !torch.{ty}")).expect_err(ty).to_string();
        assert!(message.contains(cause), "{ty}: {message}");
    }
}
