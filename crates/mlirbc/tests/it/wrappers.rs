//! Finding modules in files of other formats.

use flatbuffers::{FlatBufferBuilder, TableFinishedWIPOffset, WIPOffset, field_index_to_field_offset};
use mlirbc::{Document, Error, LoadOptions, SaveOptions, Wrapper, WrapperFormat};

fn bytecode(text: &str) -> Vec<u8> {
    let document = Document::load(text.to_owned(), &LoadOptions::default()).unwrap();
    document.save(&SaveOptions::default()).unwrap().to_vec().unwrap()
}

/// A `jax.export` of a function and its gradients, with only the fields that lead to modules.
fn export(functions: &[(&str, &[u8])]) -> Vec<u8> {
    let mut builder = FlatBufferBuilder::new();
    let mut gradient: Option<WIPOffset<TableFinishedWIPOffset>> = None;
    for (name, module) in functions.iter().rev() {
        let (name, module) = (builder.create_string(name), builder.create_vector(module));
        let table = builder.start_table();
        builder.push_slot_always(field_index_to_field_offset(1), name);
        builder.push_slot_always(field_index_to_field_offset(13), module);
        if let Some(gradient) = gradient {
            builder.push_slot_always(field_index_to_field_offset(17), gradient);
        }
        gradient = Some(builder.end_table(table));
    }
    builder.finish_minimal(gradient.unwrap());
    builder.finished_data().to_vec()
}

#[test]
fn an_export_lists_its_function_and_then_each_gradient() {
    let modules = ["module @a {}", "module @b {}", "module @c {}"].map(bytecode);
    let file = export(&[("f", &modules[0]), ("g", &modules[1]), ("h", &modules[2])]);
    let wrapper = Wrapper::find(&file).unwrap();
    assert_eq!(wrapper.format, WrapperFormat::JaxExport);
    let names: Vec<_> = wrapper.modules.iter().filter_map(|module| module.name.as_deref()).collect();
    assert_eq!(names, ["f", "g (gradient)", "h (gradient of order 2)"]);
    assert!(wrapper.modules.iter().map(|module| &file[module.range()]).eq(&modules));
    assert!(matches!(Document::load(file, &LoadOptions::default()), Err(Error::Wrapped(listed)) if listed == wrapper));
}

#[test]
fn a_damaged_export_gives_no_range_outside_the_file() {
    let file = export(&[("f", &bytecode("module {}")), ("g", &bytecode("module {}"))]);
    for index in 0..file.len() {
        let mut changed = file.clone();
        changed[index] ^= 0xF4;
        for damaged in [&changed[..], &file[..index]] {
            let modules = Wrapper::search(damaged).into_iter().flat_map(|wrapper| wrapper.modules);
            modules.for_each(|module| assert!(mlirbc::is_bytecode(&damaged[module.range()])));
        }
    }
}

#[test]
fn a_module_in_a_string_of_another_is_not_the_wrappers() {
    let inner: String = bytecode("module {}").iter().map(|byte| format!("\\{byte:02X}")).collect();
    let outer = bytecode(&format!("module attributes {{demo.kernel = \"{inner}\"}} {{}}"));
    assert_eq!(Wrapper::find(&outer), None);
    let wrapper = Wrapper::find(&[b"\x01", &outer[..], b"tail"].concat()).unwrap();
    assert!(matches!(&wrapper.modules[..], [only] if only.range() == (1..1 + outer.len())));
}
