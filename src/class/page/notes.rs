//! Markdown and its formulas as HTML, in which whatever the writer typed stays text.

use pulldown_cmark::{Event, Tag, TagEnd};
use pulldown_latex::event::{ScriptPosition, Style};

use super::add_file;
use crate::{
    class::{bundle, sync::Entries},
    course::formula::{self, Class, Node},
    grading::escaped,
    preset::{Preset, notes},
};

pub struct Notes<'a> {
    pub preset: &'a Preset,
    /// The teacher's entries, in which each image has its name already.
    pub live: &'a Entries,
    /// Inputs, each with its attribute's row.
    pub inputs: &'a [(String, usize)],
    /// The images that have been shown.
    pub files: Entries,
}

impl Notes<'_> {
    pub fn html(&mut self, markdown: &str) -> String {
        let (mut events, mut converted) = (notes::events(markdown).map(|(event, _)| event), Vec::new());
        let html = |html: String| Event::InlineHtml(html.into());
        while let Some(event) = events.next() {
            converted.push(match event {
                Event::Html(text) | Event::InlineHtml(text) => Event::Text(text),
                Event::Start(Tag::Link { dest_url, .. })
                    if dest_url.starts_with("https://") || dest_url.starts_with("http://") =>
                {
                    html(format!(r#"<a href="{}" target="_blank" rel="noopener">"#, escaped(&dest_url)))
                }
                Event::Start(Tag::Link { .. }) => html("<a>".into()),
                Event::Start(Tag::Image { dest_url, .. }) => {
                    let words = events.by_ref().take_while(|event| *event != Event::End(TagEnd::Image));
                    let words = words.filter_map(|event| {
                        if let Event::Text(text) = event { Some(text.into_string()) } else { None }
                    });
                    html(self.image(&dest_url, &escaped(&words.collect::<String>())))
                }
                Event::Code(code)
                    if let Some((_, row)) = self.inputs.iter().find(|(name, _)| **name == *code) =>
                {
                    html(format!(
                        r#"<code class="{}">{}</code>"#,
                        super::panes::color_of(*row),
                        escaped(&code)
                    ))
                }
                Event::InlineMath(tex) => html(math(&tex, "inline")),
                Event::DisplayMath(tex) => html(math(&tex, "block")),
                other => other,
            });
        }
        let mut html = String::new();
        pulldown_cmark::html::push_html(&mut html, converted.into_iter());
        html
    }

    fn image(&mut self, path: &str, description: &str) -> String {
        let file = self.preset.embedded.get(path).filter(|_| self.preset.image(path).is_ok());
        let known = self.live.iter().find(|(name, text)| bundle::is_file(name) && Some(*text) == file);
        known.map_or(description.to_owned(), |(name, text)| {
            let name = add_file(&mut self.files, name.trim_start_matches("file/"), text.clone());
            format!(r#"<img data-file="{name}" alt="{description}">"#)
        })
    }
}

fn math(tex: &str, display: &str) -> String {
    match formula::parse(tex) {
        Ok(nodes) => format!(r#"<math display="{display}">{}</math>"#, row(&nodes)),
        Err(_) => format!("<code>{}</code>", escaped(tex)),
    }
}

fn row(nodes: &[Node]) -> String {
    element("mrow", nodes)
}

fn element<'a>(tag: &str, children: impl IntoIterator<Item = &'a Node>) -> String {
    let name = tag.split(' ').next().unwrap_or(tag);
    format!("<{tag}>{}</{name}>", children.into_iter().map(mathml).collect::<String>())
}

fn mathml(node: &Node) -> String {
    let sign = |sign: Option<char>| {
        sign.map(|sign| format!("<mo>{}</mo>", escaped(&sign.to_string()))).unwrap_or_default()
    };
    match node {
        Node::Text(text, Class::Ordinary | Class::Function) => {
            format!("<mtext>{}</mtext>", escaped(text).replace(' ', "\u{a0}"))
        }
        Node::Text(text, _) => format!(r#"<mo stretchy="false">{}</mo>"#, escaped(text)),
        Node::Row(nodes) => row(nodes),
        Node::Space(ems) => format!(r#"<mspace width="{ems}em"></mspace>"#),
        Node::Fraction { over, under, has_bar } => {
            element(if *has_bar { "mfrac" } else { r#"mfrac linethickness="0""# }, [&**over, under])
        }
        Node::Root { body, index: Some(index) } => element("mroot", [&**body, index]),
        Node::Root { body, index: None } => element("msqrt", [&**body]),
        Node::Scripts { base, below, above, position } => {
            let tags = match position {
                ScriptPosition::Right => ["mrow", "msub", "msup", "msubsup"],
                _ => ["mrow", "munder", "mover", "munderover"],
            };
            let parts =
                [Some(base), below.as_ref(), above.as_ref()].into_iter().flatten().map(|part| &**part);
            element(tags[usize::from(below.is_some()) + 2 * usize::from(above.is_some())], parts)
        }
        Node::Accent { base, sign: accent, is_above } => {
            let tag = if *is_above { "mover" } else { "munder" };
            format!(r#"<{tag} accent="true">{}{}</{tag}>"#, mathml(base), sign(Some(*accent)))
        }
        Node::Fenced { left, body, right } => {
            format!("<mrow>{}{}{}</mrow>", sign(*left), mathml(body), sign(*right))
        }
        Node::Table(rows, _) => {
            let cells = |row: &Vec<Node>| row.iter().map(|cell| element("mtd", [cell])).collect::<String>();
            format!(
                "<mtable>{}</mtable>",
                rows.iter().map(|row| format!("<mtr>{}</mtr>", cells(row))).collect::<String>()
            )
        }
        Node::Styled(Style::Display, body) => element(r#"mstyle displaystyle="true""#, [&**body]),
        Node::Styled(_, body) => element(r#"mstyle displaystyle="false""#, [&**body]),
    }
}
