//! Aligned columns, and numbers for people.

use std::io::{self, Write};

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

/// How a column is shown.
#[derive(Clone, Copy)]
pub struct Column {
    is_right_aligned: bool,
    style: Style,
}

impl Column {
    pub const LEFT: Self = Self { is_right_aligned: false, style: Style::new() };
    pub const RIGHT: Self = Self { is_right_aligned: true, style: Style::new() };

    pub fn styled(self, style: Style) -> Self {
        Self { style, ..self }
    }
}

/// Writes `rows` after `indent`, leaving out columns that are empty throughout. The first row takes the style
/// `heading`, if there is one.
pub fn write_rows<const N: usize>(
    out: &mut dyn Write,
    indent: usize,
    columns: [Column; N],
    heading: Option<Style>,
    rows: &[[String; N]],
) -> io::Result<()> {
    let widths: [usize; N] = std::array::from_fn(|at| rows.iter().map(|row| row[at].width()).max().unwrap_or(0));
    for (position, row) in rows.iter().enumerate() {
        // Spaces are owed until a cell follows them, so that no line ends in one.
        let mut owed = indent;
        for ((cell, column), width) in row.iter().zip(columns).zip(widths).filter(|&(_, width)| width > 0) {
            let spare = width - cell.width();
            let (before, after) = if column.is_right_aligned { (spare, 0) } else { (0, spare) };
            owed += before;
            if !cell.is_empty() {
                let style = heading.filter(|_| position == 0).unwrap_or(column.style);
                write!(out, "{}{style}{cell}{style:#}", " ".repeat(std::mem::take(&mut owed)))?;
            }
            owed += after + 2;
        }
        writeln!(out)?;
    }
    Ok(())
}

/// `1,234,567`
pub fn grouped(number: usize) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", grouped(number / 1000), number % 1000) }
}

/// `812 B`, `1.5 MiB`
pub fn byte_size(size: usize) -> String {
    match size.checked_ilog(1024).unwrap_or(0).min(4) as usize {
        0 => format!("{size} B"),
        power => format!("{:.1} {}iB", size as f64 / 1024_f64.powi(power as i32), ["K", "M", "G", "T"][power - 1]),
    }
}
