//! Prints the insides of `dense<>`, `sparse<>` and `array<>`.

use mlirbc_ir::{Attr, AttrKind, Blob, Context, DenseShape, ElementLayout, Elements, Type};
use mlirbc_tables::Switches;
use smallvec::SmallVec;

use super::hex::print_hex;
use super::scalar::ScalarFormat;
use crate::Output;

/// Prints dense or sparse elements without their keyword, angle brackets and type. More numbers
/// than `hex_above` come out as hex.
pub fn print_elements(out: &mut Output, ctx: &Context, attr: Attr, hex_above: Option<u64>, switches: &Switches) {
    match ctx[attr] {
        AttrKind::Dense { ty, data, splat } => {
            let Some(DenseShape { count, element, .. }) = ctx.dense_shape(ty) else { return };
            if !splat && hex_above.is_some_and(|limit| count > limit) {
                let packed = ElementLayout::of(ctx, element).is_some_and(ElementLayout::is_packed);
                out.text("\"0x");
                if packed && switches.unpacked_i1_hex {
                    print_hex(out, &unpack_booleans(&ctx[data], count));
                } else {
                    print_hex(out, &ctx[data]);
                }
                out.push(b'"');
            } else if let Some(numbers) = Numbers::of(ctx, attr) {
                print_nested(out, ctx, ty, splat, |out, index| numbers.print(out, index));
            }
        }
        AttrKind::DenseStrings { ty, strings } => {
            let strings = &ctx[strings];
            print_nested(out, ctx, ty, strings.len() == 1, |out, index| {
                out.quoted(strings.get(index as usize).map_or(&[], |&string| &ctx[string]));
            });
        }
        AttrKind::Sparse { indices, values, .. }
            if ctx[indices].ty().and_then(|ty| ctx.element_count(ty)) != Some(0) =>
        {
            print_elements(out, ctx, indices, None, switches);
            out.text(", ");
            print_elements(out, ctx, values, hex_above, switches);
        }
        _ => {}
    }
}

/// Prints dense numbers as they follow their type in `dense<type : elements>`: each with this `suffix`, and never in hex.
pub fn print_typed_elements(out: &mut Output, ctx: &Context, attr: Attr, suffix: &str) {
    let (AttrKind::Dense { ty, splat, .. }, Some(numbers)) = (ctx[attr], Numbers::of(ctx, attr)) else { return };
    print_nested(out, ctx, ty, splat, |out, index| {
        numbers.print(out, index);
        out.text(suffix);
    });
}

/// Prints the elements of a dense array, with commas between them.
pub fn print_dense_array(out: &mut Output, ctx: &Context, attr: Attr, most: u64) {
    let Some(numbers) = Numbers::of(ctx, attr) else { return };
    for index in 0..numbers.elements.count.min(most) {
        if index > 0 {
            out.text(", ");
            out.flush_if_full();
        }
        numbers.print(out, index);
    }
}

fn unpack_booleans(packed: &Blob, count: u64) -> Blob {
    let bytes = packed.bytes();
    (0..count as usize).map(|index| bytes[index / 8] >> (index % 8) & 1).collect::<Vec<u8>>().into()
}

struct Numbers<'a> {
    elements: Elements<'a>,
    format: ScalarFormat,
}

impl<'a> Numbers<'a> {
    #[inline]
    fn of(ctx: &'a Context, attr: Attr) -> Option<Self> {
        let elements = ctx.as_elements(attr)?;
        Some(Self { format: ScalarFormat::of(ctx[elements.layout.scalar])?, elements })
    }

    #[inline]
    fn print(&self, out: &mut Output, index: u64) {
        let bytes = self.elements.get(index);
        if !self.elements.layout.complex {
            return self.format.print(out, bytes);
        }
        let (real, imaginary) = bytes.split_at(bytes.len() / 2);
        out.push(b'(');
        self.format.print(out, real);
        out.push(b',');
        self.format.print(out, imaginary);
        out.push(b')');
    }
}

/// Prints elements in the brackets of their type's shape, or a splat's one element bare.
fn print_nested(out: &mut Output, ctx: &Context, ty: Type, splat: bool, element: impl Fn(&mut Output, u64)) {
    if splat {
        return element(out, 0);
    }
    let Some(DenseShape { sizes: shape, count, .. }) = ctx.dense_shape(ty) else { return };
    let mut position: SmallVec<i64, 8> = std::iter::repeat_n(0, shape.len()).collect();
    let mut closed = shape.len();
    for index in 0..count {
        if index > 0 {
            out.text(", ");
            out.flush_if_full();
        }
        out.extend(std::iter::repeat_n(b'[', closed));
        element(out, index);
        closed = 0;
        for (position, &size) in position.iter_mut().zip(&*shape).rev() {
            *position += 1;
            if *position < size {
                break;
            }
            *position = 0;
            closed += 1;
            out.push(b']');
        }
    }
}
