//! Guessing from braces and lines where a long block can be cut. A wrong guess costs time, and nothing else.

use std::ops::Range;

use memchr::{memchr, memchr2, memchr3, memrchr2};

/// The ops at the start of a block that have no results.
pub(super) struct Outline {
    /// Where each but the first starts, or the run of alias definitions above it.
    starts: Vec<usize>,
    /// How many bytes were looked at.
    pub length: usize,
}

impl Outline {
    /// `text` starts with the block's first op, which is indented by `indent` bytes. The search ends in an op longer
    /// than `longest`.
    pub fn of(text: &[u8], indent: usize, longest: usize) -> Self {
        let mut outline = Self { starts: Vec::new(), length: 0 };
        let mut follows_alias = false;
        loop {
            let limit = text.len().min(outline.starts.last().unwrap_or(&0) + longest).max(outline.length);
            if outline.pass_line(&text[..limit]).is_none() {
                return outline;
            }
            let line = &text[outline.length..];
            // A line that is indented deeper continues an op.
            let Some(column) = line.iter().take(indent + 1).position(|byte| !b" \t".contains(byte)) else { continue };
            match line[column] {
                first @ (b'"' | b'#' | b'!' | b'a'..=b'z') => {
                    outline.starts.extend((!follows_alias).then_some(outline.length + column));
                    follows_alias = matches!(first, b'#' | b'!');
                }
                b'%' | b'^' => return outline,
                _ => {}
            }
        }
    }

    /// Moves past the next line end that is outside braces. Gives `None` if the block or the text ends first.
    fn pass_line(&mut self, text: &[u8]) -> Option<()> {
        let line_end = |from: usize| memchr(b'\n', &text[from..]).map_or(text.len(), |length| from + length);
        let (mut depth, mut end) = (0_usize, line_end(self.length));
        loop {
            let searched = &text[self.length..if depth == 0 { end } else { text.len() }];
            let Some(gap) = memchr3(b'{', b'}', b'"', searched) else {
                self.length += searched.len() + 1;
                return (self.length <= text.len()).then_some(());
            };
            self.length += gap + 1;
            let is_in_comment = memrchr2(b'\n', b'/', &searched[..gap]).is_some_and(|last| searched[last] == b'/');
            match searched[gap] {
                _ if is_in_comment => self.length = line_end(self.length),
                b'"' => self.length += rest_of_string(&text[self.length..]),
                b'{' => depth += 1,
                _ => depth = depth.checked_sub(1)?,
            }
            if depth == 0 && self.length > end {
                end = line_end(self.length);
            }
        }
    }

    /// About the later half of the ops, if that is a good part of the block. The last stays out, as its end is not known.
    pub fn second_half(&self) -> Option<Range<usize>> {
        let end = *self.starts.last()?;
        let start = self.starts[self.starts.partition_point(|&start| start < end / 2)];
        (end - start > end / 4).then_some(start..end)
    }
}

/// The length up to and including the closing quote, or of all the text.
fn rest_of_string(text: &[u8]) -> usize {
    let mut length = 0;
    while let Some(gap) = text.get(length..).and_then(|rest| memchr2(b'"', b'\\', rest)) {
        if text[length + gap] == b'"' {
            return length + gap + 1;
        }
        length += gap + 2;
    }
    text.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn second_half(text: &str, indent: usize) -> Option<&str> {
        Outline::of(text.as_bytes(), indent, 40).second_half().map(|range| &text[range])
    }

    #[test]
    fn a_block_is_cut_between_its_own_ops() {
        let text = "a.a {\n    b.bb\n  }\n\n  c.c {\n    d.d\n  }\n  e.e\n}\n  f.f\n  g.g\n";
        assert_eq!(second_half(text, 2), Some("c.c {\n    d.d\n  }\n  "));
    }

    #[test]
    fn regions_need_no_indentation() {
        let text = "a.a {\n%0 = b.b\nb.b\n}\nc.c {\nd.d\n}\ne.e\n}\nf.f\ng.g\n";
        assert_eq!(second_half(text, 0), Some("c.c {\nd.d\n}\n"));
    }

    #[test]
    fn braces_in_strings_and_comments_do_not_count() {
        for inside in [r#""\"}""#, r#""\\" "{""#, "// \" {", r#""//" {}"#] {
            let text = format!("a.a {{\n{inside}\n}}\nb.b // }}\nc.c\n");
            assert_eq!(Outline::of(text.as_bytes(), 0, 40).starts, [inside.len() + 9, inside.len() + 18], "{inside}");
        }
    }

    #[test]
    fn aliases_stay_with_the_op_below_them() {
        assert_eq!(second_half("a.a\nb.b\nc.c\n#x = 1\nd.d\ne.e\nf.f\n", 0), None);
        assert_eq!(second_half("z.z\nz.z\na.a\nb.b\nc.c\n#x = 1\nd.d\ne.e\nf.f\n", 0), Some("#x = 1\nd.d\ne.e\n"));
    }

    #[test]
    fn the_search_ends_at_a_result_and_in_a_long_op() {
        for obstacle in ["%0 = x.x", &"x".repeat(50), "x.x {", "\"x"] {
            let outline = Outline::of(format!("a.a\nb.b\n{obstacle}\nc.c\nd.d\n").as_bytes(), 0, 40);
            assert!(outline.starts.iter().all(|&start| start <= 8) && outline.length < 50, "{obstacle}");
        }
    }
}
