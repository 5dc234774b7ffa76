//! Tests of reading and writing, with a small dialect of their own.

mod damage;
mod faithful;
mod native;
mod round_trip;

use bytes::Bytes;
use mlirbc_bytecode::{WriteError, WriteOptions, read, write};
use mlirbc_container::Version;
use mlirbc_ir::Module;
use mlirbc_tables::{Layer, Profile};
use mlirbc_text::{Grammar, ParseOptions, PrintOptions, parse_module, print_module};

const TOY: &str = "mlirbc-table 1
dialect toy

op toy.call
  operand arguments variadic
  operand tokens variadic
  operand hints variadic
  result results variadic
  property callee symbol-ref
  property cost integer optional
  property wraps integer of=i32 filled=`0 : i32` stored=integer
  property eager unit filled=false stored=flag
  property alignment array filled=[] stored=optional-integer
  property label string filled=\"\" stored=string
  property operandSegmentSizes segments

attr toy.group
  param id attr
  format `<` $id `>`

attr toy.member
  param name string
  param line u32 default=1
  param scope attr optional
  param note attr optional
  param sizes i64 list optional
  format `<` $name `,` struct($line, $scope, $note) `[` ($sizes^)? `]` `>`
  encoding 0 name=string line=unsigned sizes=[signed]?
  encoding 7 scope=attr name=string line=unsigned sizes=[signed]?

type toy.byte
  stands-for i8
  encoding 0

attr toy.number
  param type type
  param value attr
  format `<` $type `,` $value `>`
  encoding 1 type=type value=number:type
";

fn grammar() -> Grammar {
    let profile = Profile::default().with_tables([Layer::parse("toy.table", TOY).unwrap()]).unwrap();
    Grammar { profile, ..Grammar::default() }
}

fn parse(text: &str) -> Module {
    parse_module(&Bytes::from(text.to_owned()), &grammar(), &ParseOptions::default()).unwrap().module
}

fn encode(module: &Module, version: u64) -> Result<Bytes, WriteError> {
    let options = WriteOptions { version: Version::new(version).unwrap(), ..WriteOptions::default() };
    write(module, &grammar(), &options).map(|chunks| chunks.to_vec().unwrap().into())
}

fn print(module: &Module) -> String {
    let mut text = Vec::new();
    let options = PrintOptions { generic: true, locations: true, ..PrintOptions::default() };
    print_module(module, &grammar(), &options, &mut text).unwrap();
    String::from_utf8(text).unwrap()
}

/// The text of what comes back from a file of this version.
fn through(text: &str, version: u64) -> String {
    print(&read(&encode(&parse(text), version).unwrap(), &grammar()).unwrap())
}

fn refusal(text: &str, version: u64) -> String {
    encode(&parse(text), version).unwrap_err().to_string()
}

#[track_caller]
fn assert_survives(text: &str, version: u64) {
    assert_eq!(through(text, version), print(&parse(text)));
}
