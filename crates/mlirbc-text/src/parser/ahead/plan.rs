//! Guessing from indentation where a long block can be cut. A wrong guess costs time, and nothing else.

use std::ops::Range;

/// The ops at the start of a block that have no results, as far as indentation tells.
pub(super) struct Outline {
    /// Where each but the first starts, or the run of alias definitions above it.
    starts: Vec<usize>,
    /// How many bytes were looked at.
    pub length: usize,
}

impl Outline {
    /// `text` starts with the block's first op, after `indent`. The search ends in an op longer than `longest`.
    pub fn of(text: &[u8], indent: &[u8], longest: usize) -> Self {
        let (mut starts, mut length) = (Vec::new(), 0);
        let mut follows_alias = matches!(text.first(), Some(b'#' | b'!'));
        loop {
            let limit = text.len().min(starts.last().unwrap_or(&0) + longest).max(length);
            let Some(line_end) = memchr::memchr(b'\n', &text[length..limit]) else {
                return Self { starts, length: limit };
            };
            length += line_end + 1;
            match text[length..].strip_prefix(indent) {
                Some(&[first @ (b'"' | b'#' | b'!' | b'a'..=b'z'), ..]) => {
                    starts.extend((!follows_alias).then_some(length + indent.len()));
                    follows_alias = matches!(first, b'#' | b'!');
                }
                Some([b'%', ..]) => return Self { starts, length },
                None if !matches!(text[length..], [b'\n' | b'\r' | b'/', ..]) => return Self { starts, length },
                _ => {}
            }
        }
    }

    /// About the later half of the ops, if that is a good part of the block. The last stays out, as its end is not known.
    pub fn later_half(&self) -> Option<Range<usize>> {
        let end = *self.starts.last()?;
        let start = self.starts[self.starts.partition_point(|&start| start < end / 2)];
        (end - start > end / 4).then_some(start..end)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn later_half<'a>(text: &'a str, indent: &str) -> Option<&'a str> {
        Outline::of(text.as_bytes(), indent.as_bytes(), 40).later_half().map(|range| &text[range])
    }

    #[test]
    fn a_block_is_cut_between_its_own_ops() {
        let text = "a.a {\n    b.bb\n  }\n\n  c.c {\n    d.d\n  }\n  e.e\n}\n  f.f\n  g.g\n";
        assert_eq!(later_half(text, "  "), Some("c.c {\n    d.d\n  }\n  "));
    }

    #[test]
    fn aliases_stay_with_the_op_below_them() {
        assert_eq!(later_half("a.a\nb.b\nc.c\n#x = 1\nd.d\ne.e\nf.f\n", ""), None);
        assert_eq!(later_half("z.z\nz.z\na.a\nb.b\nc.c\n#x = 1\nd.d\ne.e\nf.f\n", ""), Some("#x = 1\nd.d\ne.e\n"));
    }

    #[test]
    fn the_search_ends_at_a_result_and_in_a_long_op() {
        for obstacle in ["%0 = x.x", &"x".repeat(50)] {
            let outline = Outline::of(format!("a.a\nb.b\n{obstacle}\nc.c\nd.d\n").as_bytes(), b"", 40);
            assert!(outline.starts.iter().all(|&start| start <= 8) && outline.length <= 48);
        }
    }
}
