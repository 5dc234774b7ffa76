//! A report as one web page that loads nothing else.

use std::io::{self, Write};

use serde::Serialize;

use super::Report;

const PAGE: &str = include_str!("page/page.html");
const STYLE: &str = include_str!("page/style.css");
const SCRIPT: &str = include_str!("page/script.js");

#[derive(Serialize)]
struct Data<'r, 'a> {
    title: &'r str,
    report: &'r Report<'a>,
}

impl Report<'_> {
    /// Writes a page with a size map to click into. `title` names the file.
    pub fn write_html(&self, title: &str, out: &mut dyn Write) -> io::Result<()> {
        // Without a `<`, no string can end the element that holds the data. The script shows strings only as text.
        let data = serde_json::to_string(&Data { title, report: self })?.replace('<', "\\u003c");
        write!(out, "{PAGE}<style>\n{STYLE}</style>\n")?;
        write!(out, "<script id=\"data\" type=\"application/json\">{data}</script>\n<script>\n{SCRIPT}</script>\n")
    }
}
